#pragma once

#include "src/beam/guided_start.hpp"
#include "src/cas/cas.hpp"

// The start axis: the board that the loop begins from.

namespace e2lab {

struct GreedyStart {
  static const OperatorInfo& info();
  static Opening open(const Context& context);
};

struct RandomStart {
  static const OperatorInfo& info();
  static Opening open(const Context& context);
};

struct RareStart {
  static const OperatorInfo& info();
  static Opening open(const Context& context);
};

class DfsStart {
 public:
  static constexpr std::uint64_t nodes_an_iteration = 7;

  static const OperatorInfo& info();
  explicit DfsStart(const Choice& choice)
      : nodes_(static_cast<std::uint64_t>(choice.real("nodes"))) {}
  [[nodiscard]] Opening open(const Context& context) const;

 private:
  std::uint64_t nodes_;
};

struct BoardStart {
  static const OperatorInfo& info();
  static Opening open(const Context& context);
};

using Start = std::variant<GreedyStart, RandomStart, RareStart, DfsStart, BoardStart, FrameStart,
                           CasStart, GuidedStart>;

}  // namespace e2lab
