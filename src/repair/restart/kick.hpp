#pragma once

#include <algorithm>

#include "src/repair/work_board.hpp"
#include "src/search/context.hpp"

namespace e2lab {

struct KickRestart {
  static const OperatorInfo& info() {
    static OperatorInfo info{"kick",
                             "shuffle and turn k random free cells",
                             {patience_parameter(), cell_count("k", "the cells to shuffle", 24)}};
    return info;
  }
  KickRestart(const Choice& choice, const WorkBoard& board)
      : patience(choice.whole("patience")),
        slots(board.free_slots()),
        cells(std::min<std::size_t>(choice.whole("k"), slots.size())),
        codes(cells.size()) {}

  void restart(WorkBoard& board, const Board& /*best*/, Random& random) {
    random.sample(slots.data(), static_cast<int>(slots.size()), static_cast<int>(cells.size()));
    for (std::size_t i = 0; i < cells.size(); ++i) {
      cells[i] = board.cell_of(slots[i]);
      codes[i] = board.planes().code[slots[i]];
    }
    deal_at_random(board.context(), cells, codes, random);
    for (std::size_t i = 0; i < cells.size(); ++i) board.put(slots[i], codes[i]);
  }

  std::uint64_t patience;
  std::vector<std::int16_t> slots;
  std::vector<int> cells;
  std::vector<Code> codes;
};

}  // namespace e2lab
