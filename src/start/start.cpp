#include "src/start/start.hpp"

#include <algorithm>

#include "src/dfs/break_one.hpp"
#include "src/start/fill.hpp"

namespace e2lab {
namespace {

Random start_stream(const Context& context) {
  return context.stream(static_cast<int>(Axis::start));
}

Opening filled_greedily(const Context& context, Board board) {
  Random random = start_stream(context);
  fill_greedily(context, board, context.puzzle.unused_pieces(board), &random);
  return {std::move(board)};
}

}  // namespace

const OperatorInfo& GreedyStart::info() {
  static const OperatorInfo info{"greedy", "row by row, each cell with its best fit", {}};
  return info;
}

Opening GreedyStart::open(const Context& context) {
  return filled_greedily(context, context.puzzle.pinned_board());
}

const OperatorInfo& RandomStart::info() {
  static const OperatorInfo info{"random", "the pieces shuffled and turned", {}};
  return info;
}

Opening RandomStart::open(const Context& context) {
  Board board = context.puzzle.pinned_board();
  std::vector<int> cells;
  std::vector<Code> codes;
  for (int cell = 0; cell < std::ssize(board); ++cell) {
    if (board[cell] == no_piece) cells.push_back(cell);
  }
  for (const int piece : context.puzzle.unused_pieces(board)) codes.push_back(code_of(piece, 0));
  Random random = start_stream(context);
  deal_at_random(context, cells, codes, random);
  for (std::size_t i = 0; i < cells.size(); ++i) board[cells[i]] = codes[i];
  return {std::move(board)};
}

const OperatorInfo& RareStart::info() {
  static const OperatorInfo info{
      "greedy-rare", "greedy, offering pieces with rare colours first", {}};
  return info;
}

Opening RareStart::open(const Context& context) {
  const Puzzle& puzzle = context.puzzle;
  std::array<int, max_colour + 1> count{};
  for (const Sides& piece : puzzle.pieces) {
    for (const Colour colour : piece) ++count[colour];
  }
  Board board = puzzle.pinned_board();
  std::vector<int> pieces = puzzle.unused_pieces(board);
  std::ranges::stable_sort(pieces, std::greater{}, [&](int piece) {
    int rarity = 0;
    for (const Colour colour : puzzle.pieces[piece])
      rarity += colour == grey ? 0 : 1000 - count[colour];
    return rarity;
  });
  Random random = start_stream(context);
  fill_greedily(context, board, pieces, &random);
  return {std::move(board)};
}

const OperatorInfo& DfsStart::info() {
  static const OperatorInfo info{
      "dfs",
      "break-1, then greedy; with 0 nodes, 7 for each iteration or a third of the time",
      {{"nodes", Parameter::whole, 0, 0, 1e15}}};
  return info;
}

Opening DfsStart::open(const Context& context) const {
  BreakOneSearch search(context.puzzle, context.rules, context.kernels);
  const Clock::Work work = [&](std::uint64_t nodes) { return search.search(nodes); };
  if (nodes_ == 0 && context.budget.timed()) {
    context.clock.work_until(context.budget.seconds / (context.loops ? 3 : 1), work);
  } else {
    context.clock.work_for(nodes_ > 0 ? nodes_ : nodes_an_iteration * context.budget.iterations,
                           work);
  }
  return filled_greedily(context, search.best_board());
}

const OperatorInfo& BoardStart::info() {
  static const OperatorInfo info{"board", "your own board, its empty cells filled greedily", {}};
  return info;
}

Opening BoardStart::open(const Context& context) {
  return filled_greedily(context, context.given_or_pins());
}

}  // namespace e2lab
