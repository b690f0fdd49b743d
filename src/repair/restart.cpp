#include "src/repair/restart.hpp"

#include "src/start/fill.hpp"

namespace e2lab {
namespace {

Parameter patience_parameter() { return {"patience", Parameter::whole, 400, 1, 2e9}; }

}  // namespace

const OperatorInfo& NoRestart::info() {
  static const OperatorInfo info{"none", "carry on", {}};
  return info;
}

const OperatorInfo& KickRestart::info() {
  static const OperatorInfo info{
      "kick",
      "shuffle and turn k random free cells",
      {patience_parameter(), {"k", Parameter::cells, 24, 1, kernels::max_cells}}};
  return info;
}

KickRestart::KickRestart(const Choice& choice, const WorkBoard& board)
    : patience(choice.whole("patience")),
      slots(board.free_slots()),
      cells(std::min<std::size_t>(choice.whole("k"), slots.size())),
      codes(cells.size()) {}

void KickRestart::restart(WorkBoard& board, const Board& /*best*/, Random& random) {
  random.sample(slots.data(), static_cast<int>(slots.size()), static_cast<int>(cells.size()));
  for (std::size_t i = 0; i < cells.size(); ++i) {
    cells[i] = board.cell_of(slots[i]);
    codes[i] = board.planes().code[slots[i]];
  }
  deal_at_random(board.context(), cells, codes, random);
  for (std::size_t i = 0; i < cells.size(); ++i) board.put(slots[i], codes[i]);
}

const OperatorInfo& RevertRestart::info() {
  static const OperatorInfo info{"revert", "go back to the best board", {patience_parameter()}};
  return info;
}

}  // namespace e2lab
