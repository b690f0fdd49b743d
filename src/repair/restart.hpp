#pragma once

#include "src/repair/work_board.hpp"
#include "src/variant/operator.hpp"

// The restart axis: what happens after `patience` iterations without a new best.

namespace e2lab {

struct NoRestart {
  static const OperatorInfo& info();
  static void restart(WorkBoard& /*board*/, const Board& /*best*/, Random& /*random*/) {}
  static constexpr std::uint64_t patience = UINT64_MAX;
};

struct KickRestart {
  static const OperatorInfo& info();
  KickRestart(const Choice& choice, const WorkBoard& board);
  void restart(WorkBoard& board, const Board& best, Random& random);

  std::uint64_t patience;
  std::vector<std::int16_t> slots;
  std::vector<int> cells;
  std::vector<Code> codes;
};

struct RevertRestart {
  static const OperatorInfo& info();
  explicit RevertRestart(const Choice& choice) : patience(choice.whole("patience")) {}
  static void restart(WorkBoard& board, const Board& best, Random& /*random*/) { board.load(best); }

  std::uint64_t patience;
};

using Restart = std::variant<NoRestart, KickRestart, RevertRestart>;

}  // namespace e2lab
