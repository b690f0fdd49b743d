// Piece lists: any header with any spelling of the colours, their hints, and their slips.
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "src/formats/resolve.hpp"
#include "src/util/text.hpp"
#include "tests/support.hpp"

namespace e2lab {
namespace {

using Tokens = std::vector<std::string>;

/// The token of each colour, grey first.
Tokens tokens_in(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, " ");
  return {parts.begin(), parts.end()};
}

const Tokens in_numbers = tokens_in("0 1 2 3 4 5 6 7 8 9 10 11 12");
const Tokens in_words =
    tokens_in("outside amber blue coal dove ecru fawn gold jade lime moss navy rust");
const Tokens in_capitals = tokens_in("X A B C D E F G H I J K L");

class PieceLists : public testing::Test {
 protected:
  Puzzle read(const std::string& text) {
    warnings_.clear();
    return puzzle_of(read_document({"file", text}, options_), options_);
  }
  std::string refusal(const std::string& text) {
    return refusal_of([&] { return read(text); });
  }

  /// A line for each piece, in which {0} is its id and {1} to {4} are its sides.
  [[nodiscard]] std::string lines(const Tokens& tokens = in_numbers,
                                  const std::string& form = "{1} {2} {3} {4}") const {
    std::string text;
    for (int id = 0; const auto& [up, right, down, left] : puzzle_.pieces)
      text += fmt::format(fmt::runtime(form + '\n'), ++id, tokens[up], tokens[right], tokens[down],
                          tokens[left]);
    return text;
  }

  /// The same pieces in the same order and turn, whatever numbers the colours have.
  [[nodiscard]] bool is_the_puzzle(const Puzzle& read) const {
    std::map<int, int> there = {{grey, grey}}, back = there;
    for (int i = 0; read.grid == puzzle_.grid && i < 4 * read.grid.cells(); ++i) {
      const int own = puzzle_.pieces[i / 4][i % 4];
      const int other = read.pieces[i / 4][i % 4];
      if (there.emplace(own, other).first->second != other ||
          back.emplace(other, own).first->second != own)
        return false;
    }
    return read.grid == puzzle_.grid;
  }

  /// The dialect "size, colours, hints". A hint is its cell, and a code with its turn as written.
  [[nodiscard]] std::string with_hints(const std::vector<Pin>& hints,
                                       const std::string& form = "{0} {1} {2} {3}") const {
    const int side = puzzle_.grid.width;
    std::string text = fmt::format("{}\n9\n{}\n", side, hints.size());
    for (const auto& [cell, code] : hints)
      text += fmt::format(fmt::runtime(form + '\n'), cell / side + 1, cell % side + 1,
                          piece_of(code) + 1, rotation_of(code));
    return text + lines();
  }
  /// One of the solution's, on the rim or inside, that is turned once or three times.
  [[nodiscard]] Pin odd_pin(bool on_rim) const {
    int cell = 0;
    while ((puzzle_.grid.ring_of(cell) == 0) != on_rim ||
           rotation_of(made_.solution.at(cell)) % 2 == 0)
      ++cell;
    return {cell, made_.solution[cell]};
  }
  static Pin turned_by(Pin pin, int turns) {
    return {pin.cell, code_of(piece_of(pin.code), rotation_of(pin.code + turns))};
  }

  SolvedPuzzle made_ = generate_puzzle({6, 6}, 9, 0, 1);
  Puzzle puzzle_ = made_.puzzle;
  std::string warnings_;
  ReadOptions options_{.sides = "urdl",
                       .warn = [this](const std::string& text) { warnings_ += text; }};
};

TEST_F(PieceLists, AnyHeaderGoesWithAnySpelling) {
  const std::vector<Tokens> spellings = {
      in_numbers,
      in_words,
      in_capitals,
      tokens_in("a b c d e f g h i j k l m"),
      tokens_in("x a b c d e f g h i j k l"),
      tokens_in("X 1 2 3 4 5 6 7 8 9 10 11 12"),
      tokens_in("99 0 1 2 3 4 5 6 7 8 9 10 11"),
      tokens_in("0 5 6 7 8 9 A B C D E F G"),
      tokens_in("100 110 120 130 140 150 160 170 180 190 200 210 220"),
      tokens_in("void aqua blue coal dove ecru fawn gold jade lime moss navy rust")};
  const Tokens forms = {"{1} {2} {3} {4}",
                        "{0},{1},{2},{3},{4}",
                        "{1}\t{2}\t{3}\t{4}\t{0}",
                        "{1}-{2}-{3}-{4}",
                        "{0};{1}-{2}-{3}-{4}",
                        R"("{1}";"{2}";"{3}";"{4}")",
                        "['{1}', '{2}', '{3}', '{4}'],"};
  // Width, height, cells. The first six say nothing of the height.
  const Tokens headers = {"",          "0",           "ntiles: {2}",
                          "{0}",       "{0} 12",      "{0} # side\n5 7 # colours\nTitle",
                          "{0} {1}",   "1 0 {0} {1}", "p tile {0} {1} 12",
                          "{0} {1} 12"};
  Random random(1);
  for (int trial = 0; trial < 1400; ++trial) {
    const std::size_t header = trial / 70 % 10;
    const int width = 3 + random.below(6);
    puzzle_ =
        made_up(width, header < 6 ? width : 2 + random.below(7), 6 + random.below(7), 0, trial);
    const std::string text = fmt::format(fmt::runtime(headers[header]), width, puzzle_.grid.height,
                                         puzzle_.grid.cells()) +
                             '\n' + lines(spellings[trial % 10], forms[trial / 10 % 7]);
    Puzzle found;
    ASSERT_EQ(refusal_of([&] { return found = read(text); }), "nothing was refused") << text;
    ASSERT_TRUE(is_the_puzzle(found)) << text;
  }
}

TEST_F(PieceLists, LettersAndSortedWordsKeepTheirNumbersInEitherCase) {
  for (const std::string& text :
       {lines(in_capitals, "{0} {1}{2}{3}{4}"), lines(in_capitals, "\"{1}{2}{3}{4}\","),
        lines(in_capitals), lines(in_words)}) {
    EXPECT_EQ(read(text).pieces, puzzle_.pieces) << text;
    EXPECT_EQ(read(lower_case(text)).pieces, puzzle_.pieces) << text;
  }
  EXPECT_THAT(warnings_, HasSubstr("assumed that outside is grey"));
  for (std::string pieces : {lines(in_words, R"(["{1}", "{2}", "{3}", "{4}"],)"),
                             lines(in_capitals, R"("{1}{2}{3}{4}",)")}) {
    pieces.resize(pieces.size() - 2);
    EXPECT_EQ(read("{\"pieces\": [" + pieces + "]}").pieces, puzzle_.pieces);
  }
}

TEST_F(PieceLists, AFirstPieceThatLooksLikeASizeIsAPiece) {
  // Without it, the other 15 would make the rim of a 5x3 board.
  const std::string others =
      "0 2 4 2\n0 0 2 1\n6 7 1 0\n4 2 0 6\n4 4 4 5\n6 0 2 7\n1 0 0 1\n6 3 2 0\n2 4 1 0\n5 4 5 7\n"
      "5 5 4 7\n1 2 0 0\n0 0 2 2\n6 0 1 7\n4 6 0 1\n";
  EXPECT_EQ(read("5 3 7 4\n" + others).grid, (Grid{4, 4}));
  EXPECT_THAT(warnings_, testing::Not(HasSubstr("odd")));
}

TEST_F(PieceLists, AHeaderThatThePiecesContradictIsRefused) {
  for (const std::string header : {"5", "5 9", "p tile 5 5 9", "5\n9\n0"})
    EXPECT_THAT(refusal(header + '\n' + lines()), HasSubstr("line 1: a 5x"));
  EXPECT_THAT(refusal("ntiles: 37\n" + lines()),
              HasSubstr("line 1 promises 37 pieces, but there are 36"));
}

TEST_F(PieceLists, ASlipIsRefusedAtItsField) {
  const auto with_slip = [&](const Tokens& tokens, const std::string& slip) {
    std::string text = lines(tokens);
    const std::size_t end = text.find('\n');
    const std::size_t last = text.rfind(' ', end) + 1;
    return refusal("6 6\n" + text.replace(last, end - last, slip));
  };
  EXPECT_THAT(with_slip(in_words, "ambr"), HasSubstr("line 2: field 4 is 'ambr'"));
  for (const std::string slip : {"x", "3x", "NA", "64", "-2", "2.5"})
    EXPECT_THAT(with_slip(in_numbers, slip), HasSubstr("line 2: field 4 is '"));
  EXPECT_THAT(with_slip(in_capitals, "3"), HasSubstr("line 2: field 4 is '3'"));
}

TEST_F(PieceLists, MoreColoursThanTheLimitAreRefused) {
  std::string text;
  for (int piece = 0; piece < 81; ++piece) text += fmt::format("c{0}x c{0}x c{0}x c{0}x\n", piece);
  EXPECT_THAT(refusal(text), HasSubstr("80 colours are past the limit of 63"));
}

TEST_F(PieceLists, AGreyThatStaysOpenIsRefusedWithTheWayToSettleIt) {
  const std::string text = "5 5 7 7\n5 5 7 7\n5 5 7 7\n5 5 7 7\n";
  EXPECT_THAT(refusal(text), HasSubstr("grey could be 5 or 7; say which with --grey"));
  options_.grey = 7;
  EXPECT_EQ(read(text).pieces[0], (Sides{6, 6, 0, 0}));
}

TEST_F(PieceLists, TheRimTellsWhichWayAllHintsTurn) {
  const std::vector pins = {odd_pin(false), odd_pin(true)};
  EXPECT_EQ(read(with_hints(pins)).pins, pins);
  EXPECT_EQ(warnings_, "");
  EXPECT_EQ(read(with_hints({turned_by(pins[0], 2), turned_by(pins[1], 2)})).pins, pins);
  EXPECT_THAT(warnings_, HasSubstr("turn:ccw, as the rim demands"));
}

TEST_F(PieceLists, InnerHintsTurnClockwiseUnlessColumnsSayOtherwise) {
  const Pin pin = odd_pin(false);
  EXPECT_EQ(read(with_hints({pin})).pins, std::vector{pin});
  EXPECT_THAT(warnings_, HasSubstr("turn:cw, though the rim allows another reading; --columns"));
  options_.placement_columns = Columns::parse("row,column,piece,turn:ccw");
  EXPECT_EQ(read(with_hints({pin})).pins, std::vector{turned_by(pin, 2)});
  // Beside a clue file, the flag is for that.
  options_.clues = std::make_shared<Source>();
  EXPECT_EQ(read(with_hints({pin})).pins, std::vector{pin});
}

TEST_F(PieceLists, AHintThatBreaksTheRimIsRefusedAtItsLine) {
  const Pin inner = odd_pin(false);
  const Pin outer = odd_pin(true);
  EXPECT_THAT(refusal(with_hints({inner, turned_by(outer, 1)})),
              HasSubstr("line 5: the grey sides"));
  EXPECT_THAT(refusal(with_hints({turned_by(outer, 2), {35, inner.code}})),
              HasSubstr("line 5: the grey sides"));
  const std::string piece_first = with_hints({inner, outer}, "{2} {0} {1} {3}");
  EXPECT_THAT(refusal(piece_first), HasSubstr("A hint is row:1,column:1,piece:1,turn:cw"));
  options_.placement_columns = Columns::parse("piece,row,column,turn");
  EXPECT_EQ(read(piece_first).pins, (std::vector{inner, outer}));
}

}  // namespace
}  // namespace e2lab
