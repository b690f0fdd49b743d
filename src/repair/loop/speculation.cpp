#include "src/repair/loop/speculation.hpp"
#include <numeric>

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
  if (!words_) words_ = std::make_unique<CellWords>(run.board_);
  if (!std::exchange(in_lanes_, true)) words_->refresh();
  constexpr std::uint64_t remembered = 4096;
  while (run.result_.iterations - earlier_iterations_ > remembered) {
    earlier_iterations_ = std::midpoint(earlier_iterations_, run.result_.iterations);
    earlier_changes_ = std::midpoint(run.board_.changes(), earlier_changes_);
  }
  // The lanes after a change are wasted; but with few lanes each, many boards crowd the cache. With
  // a change every n iterations, the two balance at about the root of n.
  const double unchanged = std::min(iterations_a_change(), 1e4);
  depth_ = std::max(share, static_cast<int>(0.6 * std::sqrt(unchanged)));
  most_depth_ = std::max(depth_, static_cast<int>(2 * unchanged));
}

template <class Destroyer>
int Speculation::propose(Proposals& proposals, int first, int room, int& longest) {
  Destroyer& destroy = *std::get_if<Destroyer>(&run.destroy_);
  std::uint64_t iteration = run.result_.iterations;
  std::uint64_t end = std::min({iteration + room, run.pause_at_, run.restart_at_});
  if constexpr (learns<Destroyer>)
    end = std::min(end, (iteration / Destroyer::segment + 1) * Destroyer::segment);
  const Random stream = run.destroy_random_;
  const bool jitters = mode == kernels::RefillMode::jitter;
  const std::uint64_t* words = words_->data();
  if constexpr (lists_holes<Destroyer>) run.board_.hole_lists().clear();
  for (; iteration < end; ++iteration, ++first) {
    if (lists_holes<Destroyer> && run.board_.hole_lists().full()) break;
    Random random = stream.for_iteration(iteration);
    const Urn urn = destroy.urn(run.board_, random);
    longest = std::max<int>(longest, urn.count);
    kernels::LaneHole& hole = proposals.hole(first);
    // Part by part, or the compiler would copy it through memory, and stall.
    hole.urn.slots = urn.slots;
    hole.urn.groups = urn.groups;
    hole.urn.count = urn.count;
    hole.urn.tag = urn.tag;
    hole.noise = random.bits();
    if (jitters) hole.jitter = run.repair_random_.for_iteration(iteration).bits();
    hole.words = words;
  }
  return first;
}

bool Speculation::refill_alone(const kernels::LaneHole& proposal, Hole& hole) {
  const std::uint64_t changes = run.board_.changes();
  run.refill(proposal.urn, proposal.noise, hole);
  if (run.board_.changes() == changes) return false;
  words_->refresh(hole);
  follow_restarts();
  return true;
}

void Speculation::conclude(Proposals& proposals, int number, bool kept) {
  const int gain = proposals.gain(number);
  if (kept && proposals.moved(number) != 0)
    words_->commit(proposals.fills(number), proposals.lane(number), gain);
  run.conclude(proposals.hole(number).urn,
               !kept ? Outcome::rejected : (gain > 0 ? Outcome::improved : Outcome::accepted));
  follow_restarts();
}

template <bool Learns, class Accepter>
inline void Speculation::settle(LoopScratch& scratch, int first, int end) {
  Accepter& accept = *std::get_if<Accepter>(&run.accept_);
  Proposals& proposals = *scratch.proposals;
  LoopResult& result = run.result_;
  const Scores scores{run.board_.score(), run.best_};
  const Random stream = run.accept_random_;
  for (int next = first; next < end;) {
    if (proposals.is_left_out(next)) [[unlikely]] {
      if (refill_alone(proposals.hole(next++), scratch.hole)) return;
      continue;
    }
    // Most iterations leave the board as it is, and need only be counted.
    std::uint64_t iterations = result.iterations;
    int accepted = 0;
    int lifted = 0;
    int kept = 0;
    bool changes = false;
    do {
      Random random = stream.for_iteration(iterations++);
      kept = accept.accepts(scores, proposals.gain(next), random) ? 1 : 0;
      accepted += kept;
      lifted += proposals.hole(next).urn.count;
      changes = (-kept & proposals.moved(next)) != 0;
      if constexpr (Learns) {
        if (!changes && iterations != run.restart_at_)
          std::get_if<AdaptiveDestroy>(&run.destroy_)
              ->learn(proposals.hole(next).urn, static_cast<Outcome>(kept));
      }
    } while (++next < end && !changes && !proposals.is_left_out(next));
    result.iterations = iterations;
    result.accepted += accepted;
    result.lifted += lifted;
    if (changes || iterations == run.restart_at_) return conclude(proposals, next - 1, kept != 0);
  }
}

template <bool Learns, class Accepter>
void Speculation::iterate_in_lanes_as(std::span<Speculation* const> runs, LoopScratch& scratch,
                                      Propose propose, int room) {
  Proposals& proposals = *scratch.proposals;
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

  std::array<Speculation*, kernels::block> busy;
  std::array<int, kernels::block + 1> first{};  // proposal, for each of those
  int count = 0;
  int taken = 0;
  for (auto waiting = queue.begin();;) {
    for (; waiting != queue.end() && taken + (*waiting)->depth_ <= room; ++waiting) {
      if (!(*waiting)->run.paused()) taken += (busy[count++] = *waiting)->depth_;
    }
    if (count == 0) return;
    // The lanes that are left over go to the runs that waste them least, which stand last.
    const int more = (room - taken) / count;
    const int without_one_more = count - (room - taken) % count;
    int longest = 0;
    for (int i = 0; i < count; ++i) {
      Speculation& each = *busy[i];
      const int depth =
          std::min(each.depth_ + more + (i < without_one_more ? 0 : 1), each.most_depth_);
      first[i + 1] = (each.*propose)(proposals, first[i], depth, longest);
    }
    proposals.refill(first[count], longest);

    int still_busy = 0;
    for (int i = 0; i < count; ++i) {
      Speculation* each = busy[still_busy] = busy[i];
      each->settle<Learns, Accepter>(scratch, first[i], first[i + 1]);
      const bool paused = each->run.paused();
      taken -= paused ? each->depth_ : 0;
      still_busy += paused ? 0 : 1;
    }
    count = still_busy;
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
  std::visit(
      [&]<class Destroyer, class Accepter>(const Destroyer&, const Accepter&) {
        iterate_in_lanes_as<learns<Destroyer>, Accepter>(
            runs, scratch, &Speculation::propose<Destroyer>,
            lanes * (sizes_vary<Destroyer> ? batches : 1));
      },
      any.run.destroy_, any.run.accept_);
}

}  // namespace e2lab
