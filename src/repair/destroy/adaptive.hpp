#pragma once

#include <numeric>

#include "src/repair/destroy/members.hpp"
#include "src/repair/progress.hpp"
#include "src/search/named_formulas.hpp"

namespace e2lab {

/// How an iteration ended, from worst to best.
enum class Outcome : std::uint8_t { rejected, accepted, improved, new_best };

/// Adaptive large neighbourhood search, after Ropke and Pisinger (2006).
class AdaptiveDestroy {
 public:
  static constexpr bool sizes_vary = true;
  static constexpr bool lists_holes = true;
  /// The roulette takes up the weights once in this many iterations, so that its choices within
  /// such a segment do not wait on each other.
  static constexpr std::uint64_t segment = 256;

  static const OperatorInfo& info() {
    static OperatorInfo info{
        .name = "adaptive",
        .about = "one of a pool of operators, by a roulette that learns",
        .parameters = {{"reaction", "how far one iteration moves a weight toward its reward",
                        Parameter::real, 0.001, 0, 1},
                       {.name = "pool",
                        .about = "destroy operators, with their parameters",
                        .kind = Parameter::pool,
                        .fallback_text = "random, mismatched, band, component"}},
        .revision = draw_revision,
        .partial_revisions =
            [](const Choice& choice) {
              int revisions = 0;
              for (const Choice& member : choice.pool)
                revisions += member.revision() - draw_revision;
              return revisions;
            },
        .members = with_named_formulas(infos_of<Member>())};
    return info;
  }
  AdaptiveDestroy(const Choice& choice, const WorkBoard& board)
      : weights_(choice.pool.size(), 1),
        edges_(choice.pool.size() - 1),
        reaction_(choice.real("reaction")) {
    for (const Choice& member : choice.pool)
      members_.push_back(make_operator<Member>(member, board));
    set_roulette();
  }

  void set_moment(Moment moment) {
    for (Member& member : members_) tell_moment(member, moment);
  }

  Urn urn(WorkBoard& board, Random& random) {
    if (board.changed_since(followed_at_)) follow(board);
    const std::uint64_t spin = random.bits() >> 32U;
    int drawn = 0;
    for (const std::uint64_t edge : edges_) drawn += spin >= edge ? 1 : 0;
    Urn urn = std::visit([&](auto& member) { return member.urn(board, random); }, members_[drawn]);
    // The lanes cannot mix draws by class with others.
    if (urn.classes != nullptr) {
      const int size = board.draw(urn, random.bits(), board.hole_lists().next());
      urn = listed_urn(board.hole_lists().keep(size), size);
    }
    urn.tag = drawn;
    return urn;
  }

  void learn(const Urn& urn, Outcome outcome) {
    // A rejection still earns a little, so that no operator dies out.
    static constexpr std::array<double, 4> rewards = {0.02, 1, 10, 30};
    weights_[urn.tag] +=
        reaction_ * (rewards[static_cast<std::size_t>(outcome)] - weights_[urn.tag]);
    if (++learned_ % segment == 0) set_roulette();
  }
  [[nodiscard]] const std::vector<double>& weights() const { return weights_; }

 private:
  void follow(WorkBoard& board) {
    for (Member& member : members_) {
      std::visit(
          [&](auto& op) {
            if constexpr (requires { op.follow(board); }) op.follow(board);
          },
          member);
    }
  }

  void set_roulette() {
    const double all = std::accumulate(weights_.begin(), weights_.end(), 0.0);
    double sum = 0;
    for (std::size_t i = 0; i < edges_.size(); ++i)
      edges_[i] = static_cast<std::uint64_t>((sum += weights_[i]) / all * 0x1p32);
  }

  using Member = MembersAnd<>;
  std::vector<Member> members_;
  std::vector<double> weights_;
  std::vector<std::uint64_t> edges_;  // between the members' shares of 2^32
  double reaction_;
  std::uint64_t learned_ = 0;
  std::uint64_t followed_at_ = 0;
};

}  // namespace e2lab
