#include "src/repair/loop/speculation.hpp"

#include <numeric>

#include "kernels/tile.hpp"

namespace e2lab {
namespace {

constexpr int fewest_runs_at_once = 4;

template <class Destroyer>
constexpr bool sizes_vary = requires {
  Destroyer::sizes_vary;
};

template <class Destroyer>
constexpr bool lists_holes = requires {
  Destroyer::lists_holes;
};

template <class Destroyer>
constexpr bool learns = std::is_same_v<Destroyer, AdaptiveDestroy>;

/// The operator of an axis whose type is known, without a check.
template <class Operator, class AxisVariant>
Operator& held(AxisVariant& axis) {
  if (!std::holds_alternative<Operator>(axis)) __builtin_unreachable();
  return *std::get_if<Operator>(&axis);
}

template <class Destroyer>
bool is_steady(const Destroyer& destroy) {
  if constexpr (requires { destroy.is_steady(); }) return destroy.is_steady();
  return false;
}

}  // namespace

std::optional<kernels::RefillMode> lane_mode(const Choice& repair, Grid grid,
                                             const kernels::Kernels& kernels) {
  if (kernels.lanes == 0 || grid.cells() > kernels::most_lane_cells) return std::nullopt;
  if (repair.info == &GreedyRepair::info()) return GreedyRepair::lane_mode;
  if (repair.info == &JitterRepair::info()) return JitterRepair::lane_mode;
  if (repair.info == &InOrderRepair::info()) return InOrderRepair::lane_mode;
  return std::nullopt;
}

Speculation::Speculation(Context& context, Choices choices, const Opening& opening,
                         std::size_t place)
    : run(context, choices, opening),
      member(place),
      mode(lane_mode(choices[index_of(Axis::repair)], context.puzzle.grid, context.kernels)) {}

void Speculation::iterate_plainly(Hole& hole) {
  in_lanes_ = false;
  run.iterate(hole);
}

inline void Speculation::follow_restarts() {
  if (std::exchange(restarts_seen_, run.result_.restarts) != run.result_.restarts)
    words_->refresh();
}

double Speculation::iterations_a_change() const {
  return static_cast<double>(run.result_.iterations - earlier_iterations_ + 8) /
         static_cast<double>(run.board_.changes() - earlier_changes_ + 1);
}

void Speculation::prepare_lanes(int share) {
  if (!words_) words_.emplace(run.board_);
  if (!std::exchange(in_lanes_, true)) words_->refresh();
  constexpr std::uint64_t remembered = 4096;
  while (run.result_.iterations - earlier_iterations_ > remembered) {
    earlier_iterations_ = std::midpoint(earlier_iterations_, run.result_.iterations);
    earlier_changes_ = std::midpoint(run.board_.changes(), earlier_changes_);
  }
  // The lanes after a change are wasted; but each run in a batch has a cost of its own. With a
  // change every n iterations, the two balance at about the root of n.
  const double unchanged = std::min(iterations_a_change(), 1e4);
  depth_ = std::max(share, static_cast<int>(0.85 * std::sqrt(unchanged)));
  most_depth_ = std::max(depth_, static_cast<int>(2 * unchanged));
}

template <class Destroyer>
int Speculation::propose_all(std::span<Turn> turns, Proposals& proposals) {
  const bool jitters = turns.front().run->mode == kernels::RefillMode::jitter;
  int longest = 0;
  kernels::LaneHole* hole = &proposals.hole(0);
  for (Turn& turn : turns) {
    RepairRun& run = turn.run->run;
    auto& destroy = held<Destroyer>(run.destroy_);
    const std::uint64_t began = run.result_.iterations;
    std::uint64_t end = std::min({began + turn.depth, run.pause_at_, run.restart_at_});
    if constexpr (learns<Destroyer>)
      end = std::min(end, (began / Destroyer::segment + 1) * Destroyer::segment);
    if constexpr (lists_holes<Destroyer>) run.board_.hole_lists().clear();
    std::uint64_t iteration = began;
    do {
      Random random = run.destroy_random_.for_iteration(iteration);
      const Urn urn = destroy.urn(run.board_, random);
      longest = std::max<int>(longest, urn.count);
      const std::uint64_t last = is_steady(destroy) ? end - 1 : iteration;
      do {
        // Part by part, or the compiler would copy it through memory, and stall.
        hole->urn.slots = urn.slots;
        hole->urn.groups = urn.groups;
        hole->urn.count = urn.count;
        hole->urn.tag = urn.tag;
        hole->urn.classes = urn.classes;
        hole->noise = Random(random).bits();
        hole++->words = turn.run->words_->data();
        random = random.for_iteration(1);  // the next one's, as the urn took no number
      } while (iteration++ < last);
    } while (iteration < end && !(lists_holes<Destroyer> && run.board_.hole_lists().full()));
    for (std::uint64_t each = began; jitters && each < iteration; ++each)
      (hole - (iteration - each))->jitter = run.repair_random_.for_iteration(each).bits();
    turn.end = static_cast<int>(hole - &proposals.hole(0));
  }
  return longest;
}

bool Speculation::refill_alone(const kernels::LaneHole& proposal, Hole& hole) {
  const std::uint64_t changes = run.board_.changes();
  run.refill(proposal.urn, proposal.noise, hole);
  if (run.board_.changes() == changes) return false;
  words_->refresh(hole);
  follow_restarts();
  return true;
}

inline void Speculation::conclude(const Proposals& proposals, const Verdict& verdict,
                                  const std::int16_t* slot_of) {
  const int number = verdict.number;
  const int gain = proposals.gain(number);
  if (verdict.kept != 0 && proposals.moved(number) != 0)
    words_->commit(proposals.fills(number), proposals.lane(number), gain, slot_of);
  run.conclude(
      proposals.hole(number).urn,
      verdict.kept == 0 ? Outcome::rejected : (gain > 0 ? Outcome::improved : Outcome::accepted));
  follow_restarts();
}

template <bool Learns, class Accepter>
[[gnu::always_inline]] inline Speculation::Verdict Speculation::judge(const Proposals& proposals,
                                                                      int first, int end) {
  auto& accept = held<Accepter>(run.accept_);
  LoopResult& result = run.result_;
  // Most iterations leave the board as it is, and need only be counted.
  int number = first;
  int kept = 0;
  int moved = 0;
  do {
    Random random = run.accept_random_.for_iteration(result.iterations++);
    kept = accept.accepts({run.board_.score(), run.best_}, proposals.gain(number), random) ? 1 : 0;
    result.accepted += kept;
    result.lifted += proposals.hole(number).urn.count;
    moved = -kept & proposals.moved(number);
    if constexpr (Learns) {
      if (moved == 0 && result.iterations != run.restart_at_)
        held<AdaptiveDestroy>(run.destroy_)
            .learn(proposals.hole(number).urn, static_cast<Outcome>(kept));
    }
  } while (++number < end && moved == 0);
  return {number - 1, kept, moved | static_cast<int>(result.iterations == run.restart_at_)};
}

template <bool Learns, class Accepter>
[[gnu::noinline]] void Speculation::settle_with_gaps(LoopScratch& scratch, int first, int end) {
  const Proposals& proposals = *scratch.proposals;
  for (int gap = first; first < end; first = ++gap) {
    while (gap < end && !proposals.is_left_out(gap)) ++gap;
    if (first < gap) {
      const Verdict verdict = judge<Learns, Accepter>(proposals, first, gap);
      if (verdict.open != 0) return conclude(proposals, verdict, run.board_.slots_by_cell());
    }
    if (gap < end && refill_alone(proposals.hole(gap), scratch.hole)) return;
  }
}

template <bool Learns, class Accepter>
void Speculation::settle_all(std::span<const Turn> turns, LoopScratch& scratch) {
  const Proposals& proposals = *scratch.proposals;
  int first = 0;
  if (proposals.any_left_out()) {
    for (const Turn& turn : turns)
      turn.run->settle_with_gaps<Learns, Accepter>(scratch, std::exchange(first, turn.end),
                                                   turn.end);
    return;
  }
  // The changes wait until all are judged, as no processor could guess which runs have one.
  std::array<Verdict, kernels::block> verdicts;
  std::uint64_t open = 0;
  for (std::size_t i = 0; i < turns.size(); ++i) {
    verdicts[i] = turns[i].run->judge<Learns, Accepter>(
        proposals, std::exchange(first, turns[i].end), turns[i].end);
    open |= std::uint64_t{verdicts[i].open != 0} << i;
  }
  const std::int16_t* slot_of = turns.front().run->run.board_.slots_by_cell();
  for (; open != 0; open &= open - 1) {
    const int i = kernels::lowest_bit(open);
    turns[i].run->conclude(proposals, verdicts[i], slot_of);
  }
}

void Speculation::iterate_in_lanes(std::span<Speculation* const> runs, LoopScratch& scratch) {
  const Speculation& any = *runs.front();
  if (!scratch.proposals) scratch.proposals.emplace(any.run.context_, *any.mode);
  // Holes that vary sort better by size in more batches at once, if few of their lanes are wasted.
  const int lanes = any.run.context_.kernels.lanes;
  double unchanged = 0;
  for (const Speculation* each : runs) unchanged += each->iterations_a_change();
  const auto batches =
      static_cast<int>(std::clamp<double>(unchanged / (6 * lanes), 1, Proposals::most_batches));
  const auto [propose, room] = std::visit(
      [&]<class Destroyer>(const Destroyer&) {
        return std::pair(&propose_all<Destroyer>, lanes * (sizes_vary<Destroyer> ? batches : 1));
      },
      any.run.destroy_);
  const auto settle = std::visit(
      [&]<class Accepter>(const Accepter&) {
        return std::holds_alternative<AdaptiveDestroy>(any.run.destroy_)
                   ? &settle_all<true, Accepter>
                   : &settle_all<false, Accepter>;
      },
      any.run.accept_);

  const auto count_of_runs = static_cast<int>(runs.size());
  std::vector<Speculation*> queue(runs.begin(), runs.end());
  for (Speculation* each : queue) {
    each->prepare_lanes(std::max(room / count_of_runs, 1));
    each->depth_ = std::min(each->depth_, room / std::min(count_of_runs, fewest_runs_at_once));
  }
  // Those that need most batches go first. Of the rest, those with holes of like size go together,
  // as all lanes wait for the largest.
  std::ranges::sort(queue, {}, [](const Speculation* each) {
    const LoopResult& result = each->run.result_;
    return std::pair(std::min(each->depth_, 3), result.lifted * 16 / (result.iterations + 1));
  });

  std::array<Turn, kernels::block> places;
  std::span<Turn> turns(places.data(), 0);
  const auto paused = [](const Turn& turn) { return turn.run->run.paused(); };
  for (auto waiting = queue.begin();;) {
    // The runs that have paused make room for those that wait.
    auto count =
        static_cast<int>(std::remove_if(turns.begin(), turns.end(), paused) - turns.begin());
    int spare = room;
    for (const Turn& turn : turns.first(count)) spare -= turn.run->depth_;
    for (; waiting != queue.end() && (*waiting)->depth_ <= spare; ++waiting) {
      if (!(*waiting)->run.paused()) spare -= (places[count++].run = *waiting)->depth_;
    }
    if (count == 0) return;
    turns = std::span(places).first(count);
    // The lanes that are left over go to the runs that waste them least, which stand last.
    for (int i = 0; i < count; ++i) {
      const Speculation& each = *turns[i].run;
      turns[i].depth = std::min(each.depth_ + (spare + i) / count, each.most_depth_);
    }
    do {
      const int longest = propose(turns, *scratch.proposals);
      scratch.proposals->refill(turns.back().end, longest);
      settle(turns, scratch);
    } while (std::ranges::none_of(turns, paused));
  }
}

}  // namespace e2lab
