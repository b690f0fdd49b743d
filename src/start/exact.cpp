#include "src/start/exact.hpp"

#include <algorithm>

#include "src/exact/bounded_tree.hpp"
#include "src/exact/search.hpp"
#include "src/puzzle/score.hpp"

namespace e2lab {
namespace {

constexpr double perfect_nodes_a_second = 1e8;
constexpr double bounded_nodes_a_second = 1.5e7;
/// A solution may come early in its tree, and the estimate may be this much too high.
constexpr double short_odds = 10;
/// A tree with many solutions gives one long before its end, and the estimate may miss them. So a
/// tree that is up to this many times too large still gets a share of the time.
constexpr double longest_odds = 1e4;
constexpr double share_at_long_odds = 0.25;
constexpr double least_seconds_at_long_odds = 0.3;
constexpr std::size_t beam_states_in_haste = 8000;

}  // namespace

const OperatorInfo& ExactStart::info() {
  static OperatorInfo info{
      .name = "exact",
      .about = "the best board, by exact search; a narrow beam's board if that search cannot end",
      .parameters = {{"nodes",
                      "the most placements to try; 0 is as many as the run's seconds allow",
                      Parameter::whole,
                      1e7,
                      0,
                      1e15,
                      {},
                      Parameter::Zero::follows_seconds},
                     {"breaks", "the most breaks of a board that it looks for", Parameter::whole,
                      99, 0, 9999}},
      .traits = {Trait::builds_on_given, Trait::legal_only, Trait::uses_threads},
      .revision = 4,
      .shorten = [](Choice& choice) { return choice.cap("nodes", 1e6); }};
  return info;
}

Opening ExactStart::open(Context& context) const {
  const Board start = context.given_or_pins();
  if (std::ranges::count(start, no_piece) == 0) return {start};
  Clock& clock = context.clock;
  const bool timed = most_nodes_ == 0;
  Machine machine = context.machine;
  // Where a count of nodes runs out would depend on the threads, and on a search short of memory.
  if (!timed) machine.threads = 1;
  if (!timed) machine.require_memory(start.size() * (60U << 10U), "the exact search");
  double deadline = context.budget.seconds * (context.loops ? 0.9 : 1);
  const double began = clock.seconds();
  Stop time_up(machine.stop, timed && !clock.replaying() ? deadline - began : INFINITY,
               clock.time());
  machine.stop = &time_up;
  // A large board is searched for a solution alone, and a good board to beat is then of no help.
  const bool is_large = std::ranges::count(start, no_piece) > most_bounded_pieces;
  ExactSearch search({context.puzzle, start, Goal::best}, machine,
                     timed && is_large ? beam_states_in_haste : ExactSearch::usual_beam_states);
  ExactSearch::Options options{.most_nodes = timed ? UINT64_MAX : most_nodes_};
  options.begin = [&](int allowance, TreeSize size) {
    const double left = deadline - clock.seconds();
    const double seconds = size.nodes / std::max(size.fills, 1.0) / machine.threads /
                           (allowance == 0 ? perfect_nodes_a_second : bounded_nodes_a_second);
    if (allowance > most_breaks_) return false;
    if (!timed || seconds <= left * (allowance == 0 ? short_odds : 1)) return true;
    // On a large board, the time that it takes costs the beam after it some score.
    const double least = is_large ? 0 : least_seconds_at_long_odds;
    deadline -= left - std::min(left, std::max(left * share_at_long_odds, least));
    time_up.set_seconds(deadline - began);
    return allowance == 0 && seconds <= left * longest_odds;
  };
  if (!timed || !clock.replaying()) search.run(options);
  clock.stop().throw_if_requested();

  if (timed) {
    // All that the time decided is whether the search got to a fill, and in which part.
    const Ledger found = search.ledger();
    const std::uint64_t part = clock.decide(found.part + 1);
    const std::uint64_t allowance = clock.decide(found.breaks());
    if (clock.replaying() && part > 0) search.repeat(static_cast<int>(allowance), part - 1);
  }
  const Ledger ledger = search.ledger();
  const int points = score(context.puzzle.grid, context.puzzle.edges(ledger.board));
  return {.board = ledger.board, .bound = points + ledger.breaks() - ledger.least_breaks()};
}

}  // namespace e2lab
