#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "src/formats/convert.hpp"
#include "src/formats/draw.hpp"
#include "src/formats/json.hpp"
#include "src/formats/letters.hpp"
#include "src/formats/link.hpp"
#include "src/formats/official.hpp"
#include "src/formats/piece_list.hpp"
#include "src/formats/resolve.hpp"
#include "src/util/text.hpp"
#include "tests/support.hpp"

namespace e2lab {
namespace {

class Formats : public testing::Test {
 protected:
  Document read(const std::string& text) { return read_document({"file", text}, options_); }
  Puzzle puzzle_in(const std::string& text) { return puzzle_of(read(text), options_); }
  PlacedBoard board_in(const std::string& text, const Puzzle* puzzle = nullptr) {
    return place_board(read(text), puzzle, options_);
  }
  std::string refusal(const std::string& text) {
    return refusal_of([&] { return board_in(text); });
  }

  std::string warnings_;
  ReadOptions options_{.warn = [this](const std::string& text) { warnings_ += text + '\n'; }};
  const Puzzle& official_ = official_puzzle();
  Board board_ = Trial(official_).run("destroy=none").loop.board;
  std::string link_ = viewer_link(official_, board_);
};

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = text.find(from); at != std::string::npos;
       at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

TEST_F(Formats, PuzzlesKeepPinsAndRotationsInARoundTrip) {
  for (const Puzzle& puzzle : {instance(0), made_up(5, 5, 40, 4)}) {
    EXPECT_EQ(puzzle_in(instance_json(puzzle)).fingerprint(), puzzle.fingerprint());
    EXPECT_EQ(puzzle_in(binary_csv(puzzle)).fingerprint(), puzzle.fingerprint());
    EXPECT_EQ(puzzle_in(piece_list(puzzle)).pieces, puzzle.pieces);
  }
  EXPECT_EQ(puzzle_in(link_).fingerprint(), official_.fingerprint());
}

TEST_F(Formats, WholeAndPartialBoardsSurviveARoundTrip) {
  for (const Board& board : {board_, official_.pinned_board()}) {
    for (const std::string& format : board_formats) {
      const Converted converted =
          convert(read(viewer_link(official_, board)), &official_, format, options_);
      EXPECT_EQ(board_in(converted.text, &official_).board, board) << format;
    }
  }
}

TEST_F(Formats, AConversionSaysWhatItLoses) {
  EXPECT_EQ(convert(read(instance_json(official_)), nullptr, "pieces", options_).loss, "the pins");
  EXPECT_EQ(convert(read(instance_json(official_)), nullptr, "csv", options_).loss, "");
  EXPECT_EQ(convert(read(link_), nullptr, "edges", options_).loss, "the pins");
  EXPECT_EQ(convert(read(link_), nullptr, "bucas", options_).loss, "");
  EXPECT_THAT(refusal_of([] { return binary_csv(made_up(4, 3, 4)); }),
              HasSubstr("cannot describe a 4x3"));
}

TEST_F(Formats, TheOfficialSetIsKnownUnderAnyNumberingOrderAndTurn) {
  Random random(1);
  for (const std::string& sides : side_orders) {
    std::vector<int> numbers(23);
    std::iota(numbers.begin(), numbers.end(), 0);
    random.shuffle(numbers);
    std::vector<std::string> lines;
    for (const Sides& piece : official_.pieces) {
      const Sides shown = turned(piece, random.below(4));
      std::string& line = lines.emplace_back();
      for (const char side : sides)
        line += fmt::format(" {}", numbers[shown[std::string_view("urdl").find(side)]]);
    }
    random.shuffle(lines);
    const Puzzle puzzle = puzzle_in("ntiles: 256\n" + join(lines, "\n"));
    EXPECT_THAT(warnings_, HasSubstr(fmt::format("official set, with side order {} and {} as grey",
                                                 sides, numbers[0])));
    const PlacedBoard placed = board_in(link_, &puzzle);
    EXPECT_TRUE(placed.problems.empty());
    EXPECT_EQ(clues_held(puzzle, placed.edges), 5);
  }
}

TEST_F(Formats, IdsOrderAListThatHasNoHeader) {
  const Puzzle puzzle = made_up(8, 5, 8);
  std::string text;
  for (int piece = 39; piece >= 0; --piece)
    text += fmt::format("{} {}\n", piece + 1, fmt::join(puzzle.pieces[piece], " "));
  EXPECT_EQ(puzzle_in(text).fingerprint(), puzzle.fingerprint());
  EXPECT_THAT(warnings_, HasSubstr("--sides settles it"));
}

TEST_F(Formats, ACourseFileIsUpDownLeftRight) {
  const Puzzle puzzle = made_up(7, 7, 8);
  std::string text = "7\r\n";
  for (const auto& [up, right, down, left] : puzzle.pieces)
    text += fmt::format("{} {} {} {}\r\n", up, down, left, right);
  EXPECT_EQ(puzzle_in(text).pieces, puzzle.pieces);
}

TEST_F(Formats, TheZeroWordCanBeAColourOfBinaryCsv) {
  const Puzzle puzzle = made_up(4, 4, 8);
  std::string text = "4\n";
  for (const Sides& piece : puzzle.pieces) {
    for (const Colour colour : piece) text += fmt::format("{:016b},", (colour - 1) & 0xFFFF);
    text += "0,0,0,0,0,0\n";
  }
  EXPECT_EQ(puzzle_in(text).fingerprint(), puzzle.fingerprint());
}

TEST_F(Formats, TheDataSetDialectHasAnId) {
  EXPECT_EQ(puzzle_in(replaced(instance_json(official_), "\"name\"", "\"id\"")).name, "official");
}

TEST_F(Formats, UntidinessChangesNothing) {
  const Puzzle puzzle = made_up(6, 4, 7);
  const std::string list = piece_list(puzzle);
  for (const std::string& text :
       {replaced(list, "\n", "\r\n"), replaced(list, "\n", " \n\n# note\n"),
        replaced(list, " ", "\t"), replaced(list, " ", ", "), replaced(list, " ", ";"),
        "My puzzle of 24 pieces\n" + list + "\n\n"}) {
    EXPECT_EQ(puzzle_in(text).fingerprint(), puzzle.fingerprint()) << text;
  }
  for (const std::string& text : {"See [this](" + link_ + ").", link_.substr(link_.find('?') + 1),
                                  letters_of(official_.edges(board_)) + "\r\n"}) {
    EXPECT_EQ(board_in(text).board, board_);
  }
}

TEST_F(Formats, AMotifOrderIsFollowedAndAWrongOneIsCorrected) {
  ColourMap to_jef{};
  for (Colour letter = 0; letter <= 22; ++letter) to_jef[motif_map("jef")[letter]] = letter;
  EXPECT_EQ(board_in("motifs_order=jef&board_edges=" +
                     letters_of(recoloured(official_.edges(board_), to_jef)))
                .board,
            board_);
  EXPECT_EQ(warnings_, "");
  EXPECT_EQ(board_in(link_ + "&motifs_order=jef").board, board_);
  EXPECT_THAT(warnings_, HasSubstr("fit the default order"));
}

TEST_F(Formats, NothingThatAFileClaimsIsTrusted) {
  const std::string honest = fmt::format("\"score\":{}", score_of(official_, board_));
  EXPECT_EQ(board_in(replaced(board_json(official_, board_), honest, "\"score\":480")).board,
            board_);
  EXPECT_THAT(warnings_, HasSubstr("claims a score of 480"));
  board_[17] = board_[18];
  EXPECT_THAT(board_in(viewer_link(official_, board_)).problems,
              testing::ElementsAre(HasSubstr(
                  fmt::format("B3 repeats piece {}, already on B2", piece_of(board_[18]) + 1))));
}

TEST_F(Formats, ABoardWithNoPuzzleIsStillScored) {
  const auto [puzzle, solution] = generate_puzzle({6, 4}, 7, 0, 1);
  const PlacedBoard placed = board_in(letters_of(puzzle.edges(solution)));
  EXPECT_EQ(score(placed.puzzle.grid, placed.edges), 38);
  EXPECT_FALSE(placed.catalogued);
}

TEST_F(Formats, DamageIsRefusedWithItsCause) {
  const std::string list = piece_list(official_);
  EXPECT_THAT(refusal(replaced(link_, "board_edges=", "board_edges=abcd")),
              HasSubstr("1028 letters"));
  EXPECT_THAT(refusal(list.substr(0, list.rfind('\n'))),
              HasSubstr("needs 256 pieces, but there are 255"));
  EXPECT_THAT(refusal(list.substr(6, list.rfind('\n') - 6)), HasSubstr("cut short"));
  EXPECT_THAT(refusal(list + "x"), HasSubstr("file: line 257: field 4"));
  EXPECT_THAT(refusal(instance_json(official_).substr(0, 500)), HasSubstr("bad JSON"));
  EXPECT_THAT(refusal(R"({"width":40,"height":4,"pieces":[]})"), HasSubstr("from 2 to 32"));
  EXPECT_THAT(refusal(""), HasSubstr("no puzzle and no board"));
  read(list.substr(0, list.size() - 1));
  EXPECT_THAT(warnings_, HasSubstr("odd number of times"));
}

TEST_F(Formats, ASmallBoardMayLieInTheCornerOfAnEmptyLargeOne) {
  const auto [puzzle, solution] = generate_puzzle({5, 3}, 7, 0, 1);
  const Edges edges = puzzle.edges(solution);
  Edges padded(256);
  for (int cell = 0; cell < 15; ++cell) padded[cell / 5 * 16 + cell % 5] = edges[cell];
  const auto link = [&] { return "board_w=5&board_h=3&board_edges=" + letters_of(padded); };
  EXPECT_EQ(board_in(link()).edges, edges);
  EXPECT_THAT(refusal(link() + "&hints=1.0"), HasSubstr("1024 letters"));
  padded[5] = edges[0];
  EXPECT_THAT(refusal(link()), HasSubstr("1024 letters"));
}

TEST_F(Formats, TheBoardHashIsTheSolversOne) {
  EXPECT_EQ(board_hash({3, 16, 24, 1023}), 0xbc00b9b69188c7a0U);
}

TEST_F(Formats, ADrawingMarksEveryBreak) {
  EXPECT_EQ(std::ranges::count(draw_text(official_.grid, official_.edges(board_), false), '#'),
            480 - score_of(official_, board_));
}

}  // namespace
}  // namespace e2lab
