#include "src/puzzle/puzzle.hpp"

#include <algorithm>
#include <bit>

#include "src/util/error.hpp"
#include "src/util/random.hpp"
#include "src/util/text.hpp"

namespace e2lab {

Sides smallest_turn(const Sides& sides) {
  return std::min({sides, turned(sides, 1), turned(sides, 2), turned(sides, 3)});
}

std::string_view name_of(Rules rules) { return rules == Rules::legal ? "legal" : "study"; }

Rules rules_named(std::string_view name) {
  if (name == "legal") return Rules::legal;
  if (name == "study") return Rules::study;
  refuse_choice("rules", name, {"legal", "study"});
}

Grid Grid::parse(std::string_view text) {
  const std::size_t cross = text.find_first_of("xX");
  const auto across = to_number<int>(text.substr(0, cross));
  const auto down = to_number<int>(text.substr(cross + 1));
  if (!across || !down) refuse("a size is N or WxH, such as 8 or 12x6, not '{}'", excerpt(text));
  const Grid grid{*across, *down};
  grid.validate();
  return grid;
}

int Grid::outward_sides(int cell) const {
  const int x = cell % width;
  const int y = cell / width;
  return (y == 0 ? 1 : 0) | (x == width - 1 ? 2 : 0) | (y == height - 1 ? 4 : 0) | (x == 0 ? 8 : 0);
}

int Grid::neighbour(int cell, int side) const {
  if ((outward_sides(cell) >> side & 1) != 0) return -1;
  return cell + std::array{-width, 1, width, -1}[side];
}

int Grid::ring_of(int cell) const {
  const int x = cell % width;
  const int y = cell / width;
  return std::min({x, y, width - 1 - x, height - 1 - y});
}

int Grid::rings() const { return (std::min(width, height) + 1) / 2; }

std::vector<int> Grid::ring(int index) const {
  const int right = width - 1 - index;
  const int bottom = height - 1 - index;
  std::vector<int> walk;
  for (int x = index; x <= right; ++x) walk.push_back(index * width + x);
  for (int y = index + 1; y <= bottom; ++y) walk.push_back(y * width + right);
  if (bottom == index || right == index) return walk;
  for (int x = right - 1; x >= index; --x) walk.push_back(bottom * width + x);
  for (int y = bottom - 1; y > index; --y) walk.push_back(y * width + index);
  return walk;
}

std::string Grid::describe(int cell) const {
  const int row = cell / width;
  return fmt::format("{}{}{}", row >= 26 ? "A" : "", static_cast<char>('A' + row % 26),
                     cell % width + 1);
}

void Grid::validate() const {
  if (std::min(width, height) < min_side || std::max(width, height) > max_side) {
    refuse("a {}x{} board is outside the limits: each side must be from {} to {}", width, height,
           min_side, max_side);
  }
}

int Puzzle::colours() const {
  int highest = 0;
  for (const Sides& piece : pieces) {
    for (const int colour : piece) highest = std::max(highest, colour);
  }
  return highest;
}

Board Puzzle::pinned_board() const {
  Board board(grid.cells(), no_piece);
  for (const Pin& pin : pins) board[pin.cell] = pin.code;
  return board;
}

Edges Puzzle::edges(const Board& board) const {
  Edges shown(board.size());
  for (std::size_t cell = 0; cell < board.size(); ++cell) shown[cell] = sides(board[cell]);
  return shown;
}

std::vector<int> Puzzle::unused_pieces(const Board& board) const {
  std::vector<char> used(pieces.size());
  for (const Code code : board) {
    if (code != no_piece) used[piece_of(code)] = 1;
  }
  std::vector<int> unused;
  for (int piece = 0; piece < grid.cells(); ++piece) {
    if (used[piece] == 0) unused.push_back(piece);
  }
  return unused;
}

std::uint64_t Puzzle::fingerprint() const {
  std::uint64_t hash = combine(grid.width, grid.height);
  const Board pinned = pinned_board();
  for (int i = 0; i < grid.cells(); ++i) {
    hash = combine(hash, static_cast<std::uint64_t>(pinned[i] + 1) << 32U | packed(pieces[i]));
  }
  return hash;
}

void Puzzle::validate() const {
  grid.validate();
  if (std::ssize(pieces) != grid.cells()) {
    refuse("a {}x{} board needs {} pieces, but there are {}", grid.width, grid.height, grid.cells(),
           pieces.size());
  }
  if (colours() > max_colour) refuse("colour {} is past the limit of {}", colours(), max_colour);
  if (const auto blank = std::find(pieces.begin(), pieces.end(), Sides{}); blank != pieces.end()) {
    refuse("piece {} is grey on all four sides", blank - pieces.begin() + 1);
  }
  std::vector<bool> cell_pinned(pieces.size());
  std::vector<bool> piece_pinned(pieces.size());
  for (const auto& [cell, code] : pins) {
    const int piece = piece_of(code);
    if (cell < 0 || cell >= grid.cells()) refuse("a pin is on cell {}, off the board", cell);
    if (piece < 0 || piece >= grid.cells()) refuse("pinned piece {} does not exist", piece + 1);
    if (cell_pinned[cell]) refuse("{} is pinned twice", grid.describe(cell));
    if (piece_pinned[piece]) refuse("piece {} is pinned twice", piece + 1);
    cell_pinned[cell] = piece_pinned[piece] = true;
  }
}

void Puzzle::require_legal_rim() const {
  if (!fits_rim(pieces, grid)) {
    refuse("puzzle '{}' has no legal board: a {}x{} rim needs 4 corner and {} edge pieces", name,
           grid.width, grid.height, 2 * (grid.width + grid.height - 4));
  }
  for (const auto& [cell, code] : pins) {
    if (!allows(Rules::legal, cell, code)) {
      refuse("puzzle '{}' has no legal board: the grey sides of the pin on {} do not match the rim",
             name, grid.describe(cell));
    }
  }
}

Board turned_board(Grid grid, const Board& board, int quarters) {
  Board moved(board.size());
  for (int cell = 0; cell < grid.cells(); ++cell) {
    int from = (quarters & 2) != 0 ? grid.cells() - 1 - cell : cell;
    if ((quarters & 1) != 0)
      from = (grid.height - 1 - from % grid.width) * grid.width + from / grid.width;
    const Code code = board[from];
    moved[cell] =
        code == no_piece ? no_piece : code_of(piece_of(code), rotation_of(code + quarters));
  }
  return moved;
}

std::array<int, max_colour + 1> sides_by_colour(const std::vector<Sides>& pieces) {
  std::array<int, max_colour + 1> count{};
  for (const Sides& piece : pieces) {
    for (const Colour colour : piece) ++count[colour];
  }
  return count;
}

bool fits_rim(const std::vector<Sides>& pieces, Grid grid) {
  std::array<int, 5> with_greys{};
  for (const Sides& piece : pieces) {
    const auto greys = static_cast<unsigned>(grey_sides(piece));
    if (greys == 0b0101 || greys == 0b1010) return false;
    ++with_greys[std::popcount(greys)];
  }
  return with_greys == std::array{(grid.width - 2) * (grid.height - 2),
                                  2 * (grid.width + grid.height - 4), 4, 0, 0};
}

}  // namespace e2lab
