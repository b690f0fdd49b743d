// Generated puzzles and boards, written in each dialect: they read back the same, or are refused.
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "src/formats/colour_grids.hpp"
#include "src/formats/letters.hpp"
#include "src/formats/link.hpp"
#include "src/formats/piece_grid.hpp"
#include "src/formats/start.hpp"
#include "src/util/text.hpp"
#include "tests/src/placement_text.hpp"
#include "tests/support.hpp"

namespace e2lab {
namespace {

using Texts = std::vector<std::string>;

const Texts placement_dialects = {
    "column:0,row:0:bottom,turn:cw",    "piece:0,turn:cw+2",      "piece:0,column:0,row:0,turn:ccw",
    "row:0,column:0,piece:1,turn:cw+1", "cell:0,piece:1,turn:cw", "piece:1,row:1,column:1,turn:cw"};

class Dialects : public testing::Test {
 protected:
  /// A new puzzle, and a legal board of it with a few breaks.
  void next_puzzle(bool square, int pins) {
    const int width = 3 + random_.below(6);
    Trial trial(made_up(width, square ? width : 3 + random_.below(6), 6 + random_.below(12), pins,
                        random_.bits() % 9999));
    puzzle_ = trial.puzzle;
    board_ = trial.run("destroy=none").loop.board;
    edges_ = puzzle_.edges(board_);
    options_ = {.expected = puzzle_.grid};
  }

  /// Empty if it is refused, which must name a flag that settles it.
  Edges read_board(const std::string& text) {
    try {
      return place_board(read_document({"file", text}, options_), &puzzle_, options_).edges;
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), HasSubstr("--columns")) << text;
      return {};
    }
  }

  Puzzle read_puzzle(const std::string& text) {
    return puzzle_of(read_document({"file", text}, options_), options_);
  }

  /// Rows of fields, with the columns in that order.
  static std::string table(const std::vector<Texts>& rows, const std::vector<int>& order,
                           std::string_view separator) {
    std::string text;
    for (const Texts& row : rows) {
      Texts fields;
      for (const int column : order) fields.push_back(row[column]);
      text += join(fields, separator) + '\n';
    }
    return text;
  }

  std::vector<int> any_order(std::size_t columns) {
    std::vector<int> order(columns);
    std::iota(order.begin(), order.end(), 0);
    random_.shuffle(order);
    return order;
  }

  /// Plain clues have their columns in any order. Those that turn in another way need their
  /// dialect's order, or they could as well have been turned on purpose.
  Columns clue_columns(int choice) {
    Columns columns = Columns::parse(placement_dialects[2 + choice % 4]);
    if (choice % 4 >= 2) random_.shuffle(columns);
    return columns;
  }

  Random random_{1};
  Puzzle puzzle_;
  Board board_;
  Edges edges_;
  ReadOptions options_;
};

TEST_F(Dialects, PlacementsInAnyColumnOrderAreReadRightlyOrRefused) {
  int read = 0;
  for (int trial = 0; trial < 240; ++trial) {
    next_puzzle(trial % 2 == 0, trial / 2 % 2 * 2);
    Columns columns = Columns::parse(placement_dialects[trial / 4 % placement_dialects.size()]);
    const bool shuffled = trial >= 48;
    if (shuffled) random_.shuffle(columns);
    const std::string text =
        placement_text(puzzle_.grid, board_, columns, trial % 3 == 0 ? "," : " ");
    const Edges edges = read_board(text);
    read += edges.empty() ? 0 : 1;
    // Only a quarter turn of a square with no pins can be open, and not in a known dialect.
    const bool may_be_open =
        shuffled && puzzle_.pins.empty() && puzzle_.grid.width == puzzle_.grid.height;
    ASSERT_TRUE(edges == edges_ || (edges.empty() && may_be_open)) << columns.text() << '\n'
                                                                   << text;
  }
  EXPECT_GT(read, 200);
}

TEST_F(Dialects, CluesAreReadRightlyOrRefusedAndColumnsSettleThem) {
  int refused = 0;
  for (int trial = 0; trial < 200; ++trial) {
    next_puzzle(trial % 2 == 0, 2 + trial % 4);
    const Board clues = puzzle_.pinned_board();
    const Columns dialect = clue_columns(trial / 4);
    const std::string text = placement_text(puzzle_.grid, clues, dialect);
    ASSERT_EQ(read_board(text), puzzle_.edges(clues)) << text;
    puzzle_.pins.clear();
    const Edges edges = read_board(text);
    refused += edges.empty() ? 1 : 0;
    ASSERT_TRUE(edges.empty() || edges == puzzle_.edges(clues)) << text;
    options_.placement_columns = dialect;
    options_.clues = std::make_shared<Source>(Source{"clues", text});
    ASSERT_EQ(with_clues(puzzle_, options_).pinned_board(), clues) << text;
  }
  EXPECT_GT(refused, 50);
}

TEST_F(Dialects, TheOfficialCluesAreKnownInAnyColumnOrder) {
  puzzle_ = official_puzzle();
  const Board clues = puzzle_.pinned_board();
  puzzle_.pins.clear();
  for (int trial = 0; trial < 12; ++trial) {
    EXPECT_EQ(read_board(placement_text(puzzle_.grid, clues, clue_columns(trial), "\t")),
              puzzle_.edges(clues));
  }
}

TEST_F(Dialects, AHeaderGivesThePieceListsColumns) {
  const std::vector<Texts> headers = {
      {"id", "top", "right", "bottom", "left", "kind"},
      {"Piece No", "North", "East", "South", "West", "a note"},
      {"#", "U", "R", "D", "L", "x1"},
      {"piece_id", "upColour", "edge_right", "DOWN", "left side", ""}};
  const Texts separators = {",", ";", "\t", " | "};
  const Texts greys = {"0", "", "-1"};
  for (int trial = 0; trial < 96; ++trial) {
    next_puzzle(trial % 2 == 0, 0);
    std::vector<Texts> rows;
    for (int piece = 0; piece < puzzle_.grid.cells(); ++piece) {
      Texts& row = rows.emplace_back(Texts{std::to_string(piece + trial % 2)});
      for (const int colour : puzzle_.pieces[piece])
        row.push_back(colour == grey
                          ? greys[trial % 3]
                          : fmt::format(fmt::runtime(trial % 5 == 0 ? "{}.0" : "{}"), colour));
      row.emplace_back(trial % 7 == 0 ? "\"a piece, of some or other kind\"" : "7");
    }
    random_.shuffle(rows);
    rows.insert(rows.begin(), headers[trial / 4 % 4]);
    const std::string text = table(rows, any_order(6), separators[trial % 4]);
    ASSERT_EQ(read_puzzle(text).pieces, puzzle_.pieces) << text;
  }
}

TEST_F(Dialects, EachHeaderOfAPieceListKeepsWidthAndHeightApart) {
  for (int trial = 0; trial < 12; ++trial) {
    next_puzzle(false, 0);
    const int width = puzzle_.grid.width;
    const int height = puzzle_.grid.height;
    Texts plain;
    std::string blank_grey = fmt::format("{},{},3,5\n", height, width);
    std::string lettered = fmt::format("{} {}\n", width, height);
    for (const Sides& piece : puzzle_.pieces) {
      plain.push_back(fmt::format("{}", fmt::join(piece, ",")));
      blank_grey += std::to_string(plain.size());
      for (const int colour : turned(piece, 3))
        blank_grey += ',' + (colour == grey ? "" : std::to_string(colour));
      lettered += fmt::format("{} ", plain.size());
      for (const int colour : piece)
        lettered += static_cast<char>(colour == grey ? 'X' : 'A' + colour - 1);
      blank_grey += '\n';
      lettered += '\n';
    }
    for (const std::string& text :
         {fmt::format("p tile {} {} 9\n{}", width, height, join(plain, "\n")), blank_grey, lettered,
          fmt::format("% data\nH = {};\nW = {};\nPieces = [|{},|];", height, width,
                      join(plain, ",\n|")),
          fmt::format(R"({{"n": {}, "m": {}, "pieces": [[{}]]}})", height, width,
                      join(plain, "],[")),
          editor_grid(puzzle_.grid, puzzle_.pieces),
          fmt::format("Here:\n```text\n{} {}\n{}\n```\nand 2 3 4 more", width, height,
                      join(plain, "\n"))}) {
      ASSERT_EQ(read_puzzle(text).fingerprint(), puzzle_.fingerprint()) << text;
    }
  }
}

TEST_F(Dialects, ASpreadsheetsPaddingChangesNothingAndItsErrorsAreRefused) {
  const Puzzle clean = read_puzzle("2,2,1,1\n1,1,2,,\n2,2,1,,\n3,1,1,,\n4,2,2,,\n");
  EXPECT_EQ(read_puzzle("2,2,1,1,,\n1,1,2,,,\n2,2,1,,,\n3,1,1,,,\n4,2,2,,,\n").pieces,
            clean.pieces);
  EXPECT_THAT(refusal_of([&] { return read_puzzle("#REF!,0,1,2\n0,0,2,1\n0,0,1,1\n0,0,2,2"); }),
              HasSubstr("line 1: field 1"));
}

TEST_F(Dialects, BoardsByColourAndGridsReadBack) {
  for (int trial = 0; trial < 24; ++trial) {
    next_puzzle(trial % 2 == 0, 0);
    const Grid grid = puzzle_.grid;
    const std::string letters = letters_of(edges_);
    Texts texts = {editor_grid(grid, edges_), "", ""};
    for (std::size_t at = 0; at < letters.size(); at += 4 * grid.width)
      texts[1] += letters.substr(at, 4 * grid.width) + "\r\n";
    for (std::size_t at = 0; at < letters.size(); at += 30)
      texts[2] += letters.substr(at, 30) + '\n';
    if (grid.width == grid.height) texts.push_back(course_solution(grid, edges_));
    for (const std::string& text : texts)
      ASSERT_EQ(place_board(read_document({"file", text}, {}), nullptr, {}).edges, edges_) << text;

    std::string pieces = piece_grid(grid, board_);
    ASSERT_EQ(read_board(pieces + "\nscore 17 of 24"), edges_);
    std::ranges::replace(pieces, '/', ':');
    std::ranges::replace(pieces, '\n', ' ');
    ASSERT_EQ(read_board(pieces), edges_);
  }
}

TEST_F(Dialects, FourCellsOfLettersInARowAreNoColourWords) {
  // With one or two colours, the cells' words recur as a list's colours do.
  for (int colours = 2; colours <= 3; ++colours) {
    const auto [puzzle, solution] = generate_puzzle({4, 12}, colours, 0, 1);
    Edges edges = puzzle.edges(solution);
    if (colours == 3) std::fill(edges.begin() + 30, edges.end(), Sides{});
    std::string text;
    for (int cell = 0; cell < 48; ++cell)
      text += letters_of({edges[cell]}) + (cell % 4 == 3 ? '\n' : ' ');
    EXPECT_EQ(read_document({"file", text}, {}).edges, edges) << text;
  }
}

TEST_F(Dialects, ARowNamedCIsNoComment) {
  next_puzzle(true, 0);
  std::string text;
  for (int cell = 0; cell < puzzle_.grid.cells(); ++cell) {
    text += fmt::format("{:c}  {}\t{}\t{}\n", 'a' + cell / puzzle_.grid.width,
                        cell % puzzle_.grid.width + 1, piece_of(board_[cell]) + 1,
                        rotation_of(board_[cell]));
  }
  EXPECT_EQ(read_board(text), edges_);
}

TEST_F(Dialects, ALinkKeepsItsPinsWhereverItIsWrappedAndHoweverItIsSpelled) {
  for (int trial = 0; trial < 4; ++trial) {
    next_puzzle(trial % 2 == 0, 3);
    const std::string link = viewer_link(puzzle_, board_);
    std::string encoded;
    std::string capitals;
    std::string escaped;
    for (const char letter : link) {
      encoded += std::isalnum(letter) != 0 ? std::string(1, letter)
                                           : fmt::format("%{:02X}", static_cast<int>(letter));
      capitals += static_cast<char>(std::toupper(letter));
      escaped += letter == '_' ? "\\_" : std::string(1, letter);
    }
    for (const std::string& spelled :
         {link, encoded, capitals, escaped,
          fmt::format("[{}...]({})", link.substr(0, link.find("edges") + 20), link)}) {
      for (std::size_t width = 20; width <= spelled.size(); width += spelled == link ? 1 : 7) {
        std::string text = "Hello,\nsee ";
        for (std::size_t at = 0; at < spelled.size(); at += width)
          text += spelled.substr(at, width) + (trial < 2 ? "\r\n" : "\n> ");
        const Document document = read_document({"mail", text + "\nthanks\n17 of 24\n"}, {});
        ASSERT_EQ(document.edges, edges_) << text;
        ASSERT_EQ(document.hints.size(), 3U) << text;
      }
    }
  }
}

TEST_F(Dialects, AStartTellsItsPuzzle) {
  for (const std::string name : {"official", "official-centre", "official-free"}) {
    Trial trial(builtin_puzzles(name).front());
    const Board board = trial.run("destroy=none").loop.board;
    const auto [puzzle, start] =
        read_start({"file", letters_of(trial.puzzle.edges(board))}, std::nullopt, {});
    EXPECT_EQ(puzzle.name, name);
    EXPECT_EQ(start, board);
  }
  next_puzzle(false, 2);
  const auto [puzzle, start] = read_start({"file", viewer_link(puzzle_, board_)}, std::nullopt, {});
  EXPECT_EQ(puzzle.edges(puzzle.pinned_board()), puzzle_.edges(puzzle_.pinned_board()));
}

}  // namespace
}  // namespace e2lab
