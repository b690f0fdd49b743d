#pragma once

#include "src/repair/work_board.hpp"
#include "src/variant/operator.hpp"

// The destroy axis: which cells an iteration lifts.

namespace e2lab {

/// How an iteration ended, from worst to best.
enum class Outcome : std::uint8_t { rejected, accepted, improved, new_best };

class MismatchedDestroy {
 public:
  static const OperatorInfo& info();
  MismatchedDestroy(const Choice& choice, const WorkBoard& board);
  void choose(WorkBoard& board, Random& random, Hole& hole);

 private:
  void rank(const WorkBoard& board);

  int wanted_;
  int taken_ = 0;
  std::uint64_t ranked_at_ = 0;
  std::vector<std::int16_t> ranked_;      // most conflicts first
  std::vector<std::int16_t> tied_until_;  // for each place, where its run of equals ends
};

class RandomDestroy {
 public:
  static const OperatorInfo& info();
  RandomDestroy(const Choice& choice, const WorkBoard& board)
      : RandomDestroy(choice.whole("k"), board) {}
  RandomDestroy(int wanted, const WorkBoard& board) : wanted_(wanted), slots_(board.free_slots()) {}
  void choose(WorkBoard& /*board*/, Random& random, Hole& hole) { draw(wanted_, random, hole); }
  void draw(int wanted, Random& random, Hole& hole);

 private:
  int wanted_;
  std::vector<std::int16_t> slots_;
};

class RandomRangeDestroy {
 public:
  static const OperatorInfo& info();
  RandomRangeDestroy(const Choice& choice, const WorkBoard& board)
      : least_(choice.whole("min")), sizes_(choice.whole("max") - least_ + 1), cells_(0, board) {}
  void choose(WorkBoard& /*board*/, Random& random, Hole& hole) {
    cells_.draw(least_ + random.below(sizes_), random, hole);
  }

 private:
  int least_;
  int sizes_;
  RandomDestroy cells_;
};

class BandDestroy {
 public:
  static const OperatorInfo& info();
  BandDestroy(const Choice& choice, const WorkBoard& board);
  void choose(WorkBoard& board, Random& random, Hole& hole);

 private:
  Grid grid_;
  int rows_;
  std::uint64_t summed_at_ = 0;
  std::array<int, max_side + 1> above_{};  // the conflicts above each row
  std::vector<std::int16_t> slots_;        // row by row
};

class ComponentDestroy {
 public:
  static const OperatorInfo& info();
  ComponentDestroy(const Choice& choice, const WorkBoard& board);
  void choose(WorkBoard& board, Random& random, Hole& hole);

 private:
  int most_;
  int conflicted_count_ = 0;
  std::uint64_t listed_at_ = 0;
  std::vector<std::int16_t> conflicted_;
  std::vector<std::int16_t> queue_;
  std::vector<std::uint8_t> available_;  // by slot: choosable, and not yet in the queue
};

class ScatteredDestroy {
 public:
  static const OperatorInfo& info();
  ScatteredDestroy(const Choice& choice, const WorkBoard& board);
  void choose(WorkBoard& board, Random& random, Hole& hole);

 private:
  int wanted_;
  std::vector<std::int16_t> slots_;
};

/// Adaptive large neighbourhood search, after Ropke and Pisinger (2006).
class AdaptiveDestroy {
 public:
  static const OperatorInfo& info();
  AdaptiveDestroy(const Choice& choice, const WorkBoard& board);
  void choose(WorkBoard& board, Random& random, Hole& hole);
  void learn(Outcome outcome);
  [[nodiscard]] const std::array<double, 4>& weights() const { return weights_; }

 private:
  using Member = std::variant<RandomDestroy, MismatchedDestroy, BandDestroy, ComponentDestroy>;
  std::vector<Member> members_;
  std::array<double, 4> weights_ = {1, 1, 1, 1};
  double reaction_;
  std::size_t drawn_ = 0;
};

struct NoDestroy {
  static const OperatorInfo& info();
  static void choose(WorkBoard& /*board*/, Random& /*random*/, Hole& hole) { hole.size = 0; }
};

using Destroy = std::variant<MismatchedDestroy, RandomDestroy, RandomRangeDestroy, BandDestroy,
                             ComponentDestroy, ScatteredDestroy, AdaptiveDestroy, NoDestroy>;

}  // namespace e2lab
