#include "src/start/guided.hpp"

#include <algorithm>

#include "src/beam/finish.hpp"
#include "src/beam/guided_beam.hpp"
#include "src/beam/order.hpp"
#include "src/beam/pace.hpp"
#include "src/util/parallel.hpp"

namespace e2lab {
namespace {

constexpr std::size_t hurried_width = 256;
constexpr int first_attempt_stream = 100;
/// More than any core does, which bounds the width that a paced beam can choose.
constexpr double most_states_a_second = 1e8;

struct Prefix {
  Board board;
  int breaks;
};

std::vector<Prefix> strongest_prefixes(const GuidedBeam& beam) {
  std::vector<Prefix> prefixes;
  for (const std::size_t state :
       beam.best_by_key(std::clamp<std::size_t>(beam.size() / 16, 16, 32768))) {
    prefixes.push_back({beam.board(state), beam.state(state).breaks});
  }
  return prefixes;
}

/// Tries to beat `best` from each prefix. Every part has its own share of the nodes and its own
/// bound, so that threads cannot change the result.
Prefix finish_exactly(const Context& context, std::span<const int> cells,
                      const std::vector<Prefix>& prefixes, std::int64_t nodes, const Prefix& best) {
  std::vector<Prefix> parts(std::min<std::size_t>(chunks_of(prefixes.size(), 512), 64), best);
  for_each_chunk(parts.size(), [&](std::size_t part) {
    ExactFinish finish(context.puzzle, cells,
                       [&] { return context.machine.stopped() || context.machine.hurried(); });
    std::int64_t left = nodes / std::ssize(parts);
    for (std::size_t i = part; i < prefixes.size() && left > 0; i += parts.size()) {
      Prefix tried = prefixes[i];
      tried.breaks += finish.complete(tried.board, parts[part].breaks - tried.breaks, left);
      if (tried.breaks < parts[part].breaks) parts[part] = std::move(tried);
    }
  });
  return std::ranges::min(parts, {}, &Prefix::breaks);
}

}  // namespace

const OperatorInfo& GuidedStart::info() {
  static OperatorInfo info{
      .name = "guided",
      .about =
          "a beam over the whole board, ranked by breaks and by how the unused pieces still fit",
      .parameters = {{"width",
                      "the states that it keeps; 0 fits them to the run's seconds",
                      Parameter::whole,
                      4096,
                      0,
                      max_beam_width,
                      {},
                      Parameter::Zero::follows_seconds},
                     {"break", "what a broken seam costs a state's key", Parameter::real, 5, 0, 50},
                     {"noise", "the deviation of the random part of a placement's key",
                      Parameter::real, 0.015, 0, 10},
                     {"slack", "the weight of a side that finds no partner, in the colour estimate",
                      Parameter::real, 0.5, 0.01, 10},
                     {"focus", "how much it favours a pool with few colours left", Parameter::real,
                      0.15, 0, 2},
                     {"tail", "the last lines, which are filled crosswise", Parameter::whole, 5, 0,
                      max_side},
                     {"turn", "the corner and the direction in which it begins", Parameter::whole,
                      3, 0, 7},
                     {"finish", "the last cells, which branch and bound tries again",
                      Parameter::whole, 16, 0, ExactFinish::most_cells},
                     {"effort", "the placements of that search, for each unit of width",
                      Parameter::whole, 8, 1, 1e6},
                     {"attempt", "chooses another random stream for the same seed",
                      Parameter::whole, 0, 0, 1e9}},
      .traits = {Trait::builds_on_given, Trait::legal_only, Trait::uses_threads},
      .memory =
          [](const Choice& choice, const RunSpec& spec, std::size_t limit) {
            double width = choice.real("width");
            if (width == 0)
              width = spec.budget.seconds * most_states_a_second / spec.puzzle->grid.cells();
            return std::min(
                limit, static_cast<std::size_t>(width) * GuidedBeam::bytes_a_state(*spec.puzzle));
          },
      .shorten = [](Choice& choice) { return choice.cap("width", 1024); }};
  return info;
}

Opening GuidedStart::open(Context& context) const {
  Clock& clock = context.clock;
  const Board start = context.given_or_pins();
  const std::vector<int> order =
      fill_order(context.puzzle.grid, start, choice_.whole("tail"), choice_.whole("turn"));
  const Guidance guidance{choice_.real("break"), choice_.real("noise"), choice_.real("slack"),
                          choice_.real("focus")};
  GuidedBeam beam(context.puzzle, start, order, guidance, context.kernels,
                  context.stream(first_attempt_stream + choice_.whole("attempt")));
  const std::size_t fixed_width = choice_.whole("width");
  const std::size_t widest = beam.widest(context.machine.memory());
  context.require_width(fixed_width, widest);

  const int finish_cells = std::min(choice_.whole("finish"), beam.cells_left());
  const int effort = finish_cells > 0 ? choice_.whole("effort") : 0;
  // A node of the finish costs about a quarter of a state. The loop, if any, gets the last tenth.
  const double finish_steps = effort / 4.0 + 1;
  Pace pace(clock.seconds(), context.budget.seconds * (context.loops ? 0.9 : 0.99));
  std::vector<Prefix> prefixes;
  Tape widths;
  bool exhaustive = true;
  while (beam.cells_left() > 0) {
    clock.throw_if_stopped();
    std::size_t width = fixed_width;
    if (fixed_width == 0) {
      width = std::min(widest,
                       pace.width(clock.seconds(), beam.size(), beam.cells_left() + finish_steps));
    }
    if (context.machine.hurried()) width = std::min(width, hurried_width);
    if (fixed_width == 0) width = clock.decide(width);
    widths.push_back(width);
    if (beam.cells_left() == finish_cells) prefixes = strongest_prefixes(beam);
    beam.advance(width);
    exhaustive = exhaustive && beam.size() <= width / 2;
  }

  const std::size_t winner = beam.fewest_breaks();
  const Prefix unfinished{beam.board(winner), beam.state(winner).breaks};
  Opening opening{.board = unfinished.board, .exhaustive = exhaustive};
  // One decision more than the beam has steps says that the finish was given up.
  if (finish_cells > 0 && !clock.decisions_left()) {
    Prefix finished = finish_exactly(context, std::span(order).last(finish_cells), prefixes,
                                     static_cast<std::int64_t>(widths.back()) * effort, unfinished);
    clock.throw_if_stopped();
    if (context.machine.hurried()) {
      widths.push_back(clock.decide(0));
      opening.hurried_tape = widths;
    } else {
      opening.board = std::move(finished.board);
    }
  } else if (context.machine.hurried()) {
    opening.hurried_tape = widths;
  }
  return opening;
}

}  // namespace e2lab
