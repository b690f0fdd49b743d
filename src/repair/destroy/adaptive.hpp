#pragma once

#include <numeric>

#include "src/repair/destroy/band.hpp"
#include "src/repair/destroy/component.hpp"
#include "src/repair/destroy/mismatched.hpp"
#include "src/repair/destroy/random.hpp"

namespace e2lab {

/// How an iteration ended, from worst to best.
enum class Outcome : std::uint8_t { rejected, accepted, improved, new_best };

/// Adaptive large neighbourhood search, after Ropke and Pisinger (2006).
class AdaptiveDestroy {
 public:
  static const OperatorInfo& info() {
    static OperatorInfo info{"adaptive",
                             "random, mismatched, band or component, by a roulette that learns",
                             {{"reaction", "how far one iteration moves a weight toward its reward",
                               Parameter::real, 0.001, 0, 1}}};
    return info;
  }
  AdaptiveDestroy(const Choice& choice, const WorkBoard& board)
      : reaction_(choice.real("reaction")) {
    for (const OperatorInfo* member : infos_of<Member>())
      members_.push_back(make_operator<Member>(Choice::of(*member), board));
  }

  template <class Lifting>
  Lifting choose(WorkBoard& board, Random& random, Lifting lifting) {
    double spin = random.fraction() * std::accumulate(weights_.begin(), weights_.end(), 0.0);
    for (drawn_ = 0; drawn_ + 1 < weights_.size() && spin >= weights_[drawn_]; ++drawn_)
      spin -= weights_[drawn_];
    return std::visit([&](auto& member) { return member.choose(board, random, lifting); },
                      members_[drawn_]);
  }

  void learn(Outcome outcome) {
    // A rejection still earns a little, so that no operator dies out.
    constexpr std::array<double, 4> rewards = {0.02, 1, 10, 30};
    weights_[drawn_] += reaction_ * (rewards[static_cast<std::size_t>(outcome)] - weights_[drawn_]);
  }
  [[nodiscard]] const std::array<double, 4>& weights() const { return weights_; }

 private:
  using Member = std::variant<RandomDestroy, MismatchedDestroy, BandDestroy, ComponentDestroy>;
  std::vector<Member> members_;
  std::array<double, 4> weights_ = {1, 1, 1, 1};
  double reaction_;
  std::size_t drawn_ = 0;
};

}  // namespace e2lab
