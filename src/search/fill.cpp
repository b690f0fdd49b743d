#include "src/search/context.hpp"

#include <algorithm>

#include "src/puzzle/pool.hpp"

namespace e2lab {

void fill_greedily(const Context& context, Board& board, const std::vector<int>& pieces,
                   Random* random) {
  if (pieces.empty()) return;
  const Puzzle& puzzle = context.puzzle;
  Pool pool(puzzle, context.rules, context.kernels);
  pool.assign(pieces);
  // The study's greedy start looks only up and left; a plain best fit looks all round.
  const std::uint32_t seen = random != nullptr ? packed({0xFF, 0, 0, 0xFF}) : ~0U;
  for (int cell = 0; cell < puzzle.grid.cells(); ++cell) {
    if (board[cell] != no_piece) continue;
    const auto ties = pool.lanes_rated(pool.rate(cell, facing_of(puzzle, board, cell) & seen));
    const auto lucky = std::ranges::find_if(
        ties, [&](std::uint32_t) { return random == nullptr || (random->bits() & 1U) != 0; });
    const auto lane = static_cast<int>(lucky == ties.end() ? ties.front() : *lucky);
    board[cell] = pool.code(lane);
    pool.retire(lane);
  }
}

void deal_at_random(const Context& context, std::span<const int> cells, std::span<Code> codes,
                    Random& random) {
  const auto count = static_cast<int>(cells.size());
  // Drawing until the placement is allowed is uniform over the allowed ones.
  for (int i = 0; i < count;) {
    const int drawn = i + random.below(count - i);
    const Code code = code_of(piece_of(codes[drawn]), random.below(4));
    if (!context.puzzle.allows(context.rules, cells[i], code)) continue;
    codes[drawn] = codes[i];
    codes[i++] = code;
  }
}

}  // namespace e2lab
