#include "src/repair/refill/assignment.hpp"

#include <algorithm>
#include <limits>

#include "kernels/tile.hpp"

namespace e2lab {
namespace {

// Dearer than any detour: under the legal rules each kind of cell has as many pieces of its kind.
constexpr std::int8_t forbidden = 100;

void drop_adjacent(Hole& hole, int stride) {
  std::array<bool, kernels::board_slots> barred{};
  int kept = 0;
  for (int i = 0; i < hole.size; ++i) {
    const std::int16_t slot = hole.slot[i];
    if (barred[slot]) continue;
    hole.slot[kept++] = slot;
    for (const int step : {-stride, 1, stride, -1}) barred[slot + step] = true;
  }
  hole.size = kept;
}

}  // namespace

const OperatorInfo& AssignmentRepair::info() {
  static OperatorInfo info{
      "assignment", "the best fill of the hole's pairwise non-adjacent cells", {}};
  return info;
}

AssignmentRepair::AssignmentRepair(const Choice& /*choice*/, const WorkBoard& board)
    : pool_(board.context().puzzle, board.context().rules, board.context().kernels) {
  const std::size_t most = (board.context().puzzle.pieces.size() + 1) / 2;
  pieces_.reserve(most);
  cost_.resize(most * most);
  rotation_.resize(most * most);
  for (auto* list :
       {&cell_of_, &cell_potential_, &piece_potential_, &distance_, &came_from_, &reached_}) {
    list->resize(most + 1);
  }
}

// The Hungarian method by shortest augmenting paths. Piece `size` stands for the cell being added.
void AssignmentRepair::solve(int size) {
  std::fill_n(cell_of_.begin(), size, -1);
  std::fill_n(cell_potential_.begin(), size, 0);
  std::fill_n(piece_potential_.begin(), size + 1, 0);
  for (int added = 0; added < size; ++added) {
    std::fill_n(distance_.begin(), size + 1, std::numeric_limits<int>::max());
    std::fill_n(reached_.begin(), size + 1, 0);
    cell_of_[size] = added;
    int at = size;
    while (cell_of_[at] >= 0) {
      reached_[at] = 1;
      const int cell = cell_of_[at];
      int nearest = size;
      for (int piece = 0; piece < size; ++piece) {
        if (reached_[piece] != 0) continue;
        const int reduced =
            cost_[cell * size + piece] - cell_potential_[cell] - piece_potential_[piece];
        if (reduced < distance_[piece]) {
          distance_[piece] = reduced;
          came_from_[piece] = at;
        }
        // Of equally near pieces, a free one ends the search at once.
        if (std::pair(distance_[piece], cell_of_[piece] >= 0) <
            std::pair(distance_[nearest], cell_of_[nearest] >= 0)) {
          nearest = piece;
        }
      }
      const int step = distance_[nearest];
      for (int piece = 0; piece <= size && step != 0; ++piece) {
        if (reached_[piece] == 0) {
          distance_[piece] -= step;
        } else {
          cell_potential_[cell_of_[piece]] += step;
          piece_potential_[piece] -= step;
        }
      }
      at = nearest;
    }
    for (; at != size; at = came_from_[at]) cell_of_[at] = cell_of_[came_from_[at]];
  }
}

int AssignmentRepair::refill(WorkBoard& board, Random& random, Hole& hole) {
  kernels::BoardPlanes& planes = board.planes();
  drop_adjacent(hole, planes.stride);
  const int size = hole.size;
  pieces_.resize(size);
  for (int i = 0; i < size; ++i) pieces_[i] = piece_of(planes.code[hole.slot[i]]);
  random.shuffle(pieces_);  // so that ties move pieces, and the search can cross a plateau
  pool_.assign(pieces_);

  int gain = 0;
  for (int cell = 0; cell < size; ++cell) {
    const std::uint32_t* tile = planes.tile + hole.slot[cell];
    const std::uint32_t facing = kernels::facing_tile(tile, planes.stride);
    hole.lifted_tile[cell] = *tile;
    gain -= kernels::matches(*tile, facing);
    pool_.rate(board.cell_of(hole.slot[cell]), facing);
    const std::uint8_t* ratings = pool_.ratings();
    for (int piece = 0; piece < size; ++piece, ratings += 4) {
      const std::uint8_t* best = std::max_element(ratings, ratings + 4);
      cost_[cell * size + piece] = *best == 0 ? forbidden : static_cast<std::int8_t>(1 - *best);
      rotation_[cell * size + piece] = best - ratings;
    }
  }
  solve(size);
  for (int piece = 0; piece < size; ++piece) {
    const int cell = cell_of_[piece];
    const Code code = code_of(pieces_[piece], rotation_[cell * size + piece]);
    gain -= cost_[cell * size + piece];
    planes.tile[hole.slot[cell]] = board.tile(code);
    hole.fill[cell] = {hole.slot[cell], code};
  }
  return gain;
}

}  // namespace e2lab
