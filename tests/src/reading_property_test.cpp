// Generated puzzles, boards and clues, in every side order, numbering and turn that is accepted.
// Each comes back the same or is refused with the cause, and never as something else.
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "src/formats/piece_grid.hpp"
#include "src/formats/piece_list.hpp"
#include "src/formats/resolve.hpp"
#include "tests/src/placement_text.hpp"
#include "tests/support.hpp"

namespace e2lab {
namespace {

class ReadingProperty : public testing::Test {
 protected:
  /// A new puzzle, and a legal board of it with a few breaks.
  void next_puzzle(int least_side, int pins) {
    const int width = least_side + random_.below(6);
    const Grid grid{width, random_.below(2) == 0 ? width : least_side + random_.below(6)};
    const SolvedPuzzle made = generate_puzzle(grid, 4 + random_.below(20), pins, random_.bits());
    puzzle_ = made.puzzle;
    board_ = made.solution;
    const int cell = grid.width + 1;
    if (grid.ring_of(cell) > 0 && puzzle_.pinned_board()[cell] == no_piece)
      board_[cell] = code_of(piece_of(board_[cell]), random_.below(4));
  }

  /// Nothing if it is refused, which must name the flag that settles it.
  template <class Work>
  static auto unless_refused(std::string_view flag, const Work& work) {
    try {
      return std::optional(work());
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), HasSubstr(flag));
      return std::optional<decltype(work())>();
    }
  }

  std::optional<Edges> board_in(const std::string& text, const Columns& by_hand = {}) const {
    const ReadOptions options{.expected = puzzle_.grid, .placement_columns = by_hand};
    return unless_refused("--columns", [&] {
      return place_board(read_document({"file", text}, options), &puzzle_, options).edges;
    });
  }

  /// These roles in any order, with any numbering, and with the `way`th of the sixteen ways to
  /// turn pieces and count rows.
  Columns any_columns(std::string_view roles, int way) {
    Columns columns = Columns::parse(roles);
    const int place_base = random_.below(2);
    for (ColumnUse& column : columns) {
      if (column.role == Role::turn) {
        column.turning = {way % 8 < 4, way % 4};
      } else {
        column.base = column.role == Role::piece ? random_.below(2) : place_base;
      }
      if (column.role == Role::row) column.from_bottom = way >= 8;
    }
    random_.shuffle(columns);
    return columns;
  }

  static Columns bare(Columns columns) {
    for (ColumnUse& column : columns) column = {column.role};
    return columns;
  }

  [[nodiscard]] std::string list_in(std::string_view sides, int grey_number, int id_base) const {
    std::string text;
    for (int piece = 0; piece < puzzle_.grid.cells(); ++piece) {
      if (id_base >= 0) text += std::to_string(piece + id_base);
      for (const char side : sides) {
        const int colour = puzzle_.pieces[piece][std::string_view("urdl").find(side)];
        // Unless grey is 0, the colours count from 0.
        text += fmt::format(" {}", colour == grey ? grey_number : colour - (grey_number != 0));
      }
      text += '\n';
    }
    return text;
  }

  Random random_{22};
  Puzzle puzzle_;
  Board board_;
};

TEST_F(ReadingProperty, APieceListComesBackInEverySideOrderAndNumbering) {
  int read = 0;
  constexpr int trials = 1800;
  for (int trial = 0; trial < trials; ++trial) {
    next_puzzle(2, 0);
    const Grid grid = puzzle_.grid;
    const std::string& sides = side_orders[trial % 3];
    const int grey_number = std::array{0, -1, 40, 255, 65535}[trial / 3 % 5];
    // The side alone says nothing about the order.
    const std::string size = grid.width == grid.height && trial % 2 == 0
                                 ? fmt::format("{}\n", grid.width)
                                 : fmt::format("{} {}\n", grid.width, grid.height);
    const int id_base = random_.below(3) - 1;
    const std::string list = list_in(sides, grey_number, grid.cells() > 30 ? id_base : -1);
    const auto pieces = [&](const std::string& text, const ReadOptions& options) {
      return puzzle_of(read_document({"file", text}, options), options).pieces;
    };
    ASSERT_EQ(pieces(size + list, {.sides = sides, .grey = grey_number}), puzzle_.pieces) << list;
    ASSERT_EQ(pieces(fmt::format("{}{}\n{}", size, fmt::join(sides, " "), list), {}),
              puzzle_.pieces);
    ASSERT_EQ(pieces(piece_list(puzzle_), {}), puzzle_.pieces);

    // No evidence tells a set from its mirror image, so that is said in a warning.
    std::string warnings;
    const ReadOptions open{.warn = [&](const std::string& text) { warnings += text; }};
    auto found = unless_refused("--sides", [&] { return pieces(size + list, open); });
    if (!found) continue;
    ++read;
    if (sides == "uldr") {
      ASSERT_THAT(warnings, HasSubstr("mirror image")) << size << list;
      for (Sides& piece : *found) std::swap(piece[1], piece[3]);
    }
    ASSERT_EQ(*found, puzzle_.pieces) << size << list;
  }
  EXPECT_GT(read, trials * 98 / 100);
}

TEST_F(ReadingProperty, ABoardComesBackInEveryNumberingAndTurn) {
  const std::array layouts = {"piece,row,column,turn", "piece,cell,turn", "piece,turn",
                              "row,column,turn"};
  int read = 0;
  constexpr int trials = 640;
  for (int trial = 0; trial < trials; ++trial) {
    next_puzzle(3, trial / 64 % 2 * 3);
    const Grid grid = puzzle_.grid;
    const Edges edges = puzzle_.edges(board_);
    const Columns columns = any_columns(layouts[trial / 16 % 4], trial % 16);
    const std::string text = placement_text(grid, board_, columns);
    SCOPED_TRACE(columns.text() + '\n' + text);
    ASSERT_EQ(board_in(text, columns), edges);
    ASSERT_EQ(board_in(text, bare(columns)), edges);
    ASSERT_EQ(board_in(bare(columns).text() + '\n' + text), edges);
    const auto found = board_in(text);
    read += found ? 1 : 0;
    // Nothing but its pins tells which side of a square board is the top.
    std::vector<Edges> alike = {edges};
    for (int quarters = 1; quarters < 4 && grid.width == grid.height; quarters += 2) {
      const Board turned = turned_board(grid, board_, quarters);
      if (is_legal(puzzle_, turned)) alike.push_back(puzzle_.edges(turned));
    }
    ASSERT_THAT(alike, testing::Contains(found.value_or(edges)));
  }
  EXPECT_GT(read, trials * 3 / 4);
}

TEST_F(ReadingProperty, AGridComesBackInEveryTurn) {
  for (int trial = 0; trial < 240; ++trial) {
    next_puzzle(3, 0);
    Board written = board_;
    for (Code& code : written)
      code = code_of(piece_of(code), (rotation_of(code) - trial) * (trial % 8 < 4 ? 1 : -1) & 3);
    ASSERT_EQ(board_in(piece_grid(puzzle_.grid, written)), puzzle_.edges(board_)) << trial;
    // A board whose rim is not grey, as the study's rules allow, stays as it is written.
    random_.shuffle(board_);
    ASSERT_EQ(board_in(piece_grid(puzzle_.grid, board_)), puzzle_.edges(board_)) << trial;
  }
}

TEST_F(ReadingProperty, CluesComeBackInEveryNumberingAndTurn) {
  for (int trial = 0; trial < 960; ++trial) {
    next_puzzle(4, 1 + random_.below(5));
    const Board clues = puzzle_.pinned_board();
    const Edges edges = puzzle_.edges(clues);
    // The puzzle has them as its pins, or has one of them, or none.
    puzzle_.pins.resize(std::array<std::size_t, 3>{puzzle_.pins.size(), 1, 0}[trial % 3]);
    const int way = trial / 2 % 2 == 0 ? 0 : random_.below(16);
    const Columns columns =
        any_columns(trial % 2 == 0 ? "piece,row,column,turn" : "piece,cell,turn", way);
    const std::string text = placement_text(puzzle_.grid, clues, columns);
    SCOPED_TRACE(columns.text() + '\n' + text);
    ASSERT_EQ(board_in(text, columns), edges);
    ASSERT_EQ(board_in(text).value_or(edges), edges);
    if (way != 0) continue;  // as named columns mean the plain way
    ASSERT_EQ(board_in(bare(columns).text() + '\n' + text).value_or(edges), edges);
  }
}

TEST_F(ReadingProperty, OfficialCluesThatWereTurnedOnPurposeStayTurned) {
  const Board official = official_puzzle().pinned_board();
  puzzle_ = builtin_puzzles("official-free").front();
  const Columns columns = Columns::parse("piece:1,row:0,column:0,turn:cw");
  for (int trial = 1; trial < 32; ++trial) {
    // The centre clue alone, moved by a half turn but not turned, is itself as `column row`.
    if (trial == 26) continue;
    Board clues = turned_board(puzzle_.grid, official, trial % 4);
    for (Code& code : clues) {
      if (code != no_piece) code = code_of(piece_of(code), rotation_of(code + trial / 4));
      if (trial >= 16 && piece_of(code) != piece_of(official[135])) code = no_piece;
    }
    const Edges edges = puzzle_.edges(clues);
    const std::string text = placement_text(puzzle_.grid, clues, columns);
    SCOPED_TRACE(text);
    ASSERT_EQ(board_in(text, Columns::parse("piece:1,row:0,column:0,turn")), edges);
    ASSERT_EQ(board_in("piece row column turn\n" + text).value_or(edges), edges);
    ASSERT_EQ(board_in(text).value_or(edges), edges);
  }
}

}  // namespace
}  // namespace e2lab
