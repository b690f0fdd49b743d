#include "src/start/guided.hpp"

#include <algorithm>

#include "src/beam/driver.hpp"
#include "src/beam/order.hpp"
#include "src/exact/best_fill.hpp"
#include "src/puzzle/score.hpp"
#include "src/util/parallel.hpp"

namespace e2lab {
namespace {

constexpr std::size_t most_prefixes = 4096;
/// What it costs to set up the finish of one prefix.
constexpr std::int64_t setup_nodes = 500;
constexpr int first_attempt_stream = 100;
/// More than any core does, which bounds the width that a paced beam can choose.
constexpr double most_states_a_second = 1e8;

struct Prefix {
  Board board;
  int breaks;
};

std::vector<Prefix> strongest_prefixes(const Puzzle& puzzle, const GuidedBeam& beam,
                                       std::size_t count) {
  std::vector<Prefix> prefixes;
  for (const std::size_t state : beam.best_by_key(count)) {
    const Board board = beam.board(state);
    prefixes.push_back({board, static_cast<int>(breaks(puzzle.grid, puzzle.edges(board)).size())});
  }
  return prefixes;
}

/// Tries to beat `best` from each prefix. Every part has its own share of the nodes and its own
/// bound, so that threads cannot change the result.
Prefix finish_exactly(const Context& context, std::span<const int> cells,
                      const std::vector<Prefix>& prefixes, std::int64_t nodes, const Prefix& best) {
  std::vector<Prefix> parts(std::min<std::size_t>(chunks_of(prefixes.size(), 512), 64), best);
  for_each_chunk(parts.size(), [&](std::size_t part) {
    std::int64_t left = nodes / std::ssize(parts);
    const auto give_up = [&](std::uint64_t used) {
      return std::cmp_greater_equal(used, left) || context.machine.stopped() ||
             context.machine.hurried();
    };
    for (std::size_t i = part; i < prefixes.size() && !give_up(0); i += parts.size()) {
      const Region rest(context.puzzle, prefixes[i].board, {cells.begin(), cells.end()});
      const BestFill fill = best_fill(rest, parts[part].breaks - prefixes[i].breaks - 1, give_up);
      if (fill.board) parts[part] = {*fill.board, prefixes[i].breaks + rest.breaks_in(*fill.board)};
      left -= static_cast<std::int64_t>(fill.nodes) + setup_nodes;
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
      .parameters =
          {{"width",
            "the states that it keeps; 0 fits them to the run's seconds",
            Parameter::whole,
            4096,
            0,
            max_beam_width,
            {},
            Parameter::Zero::follows_seconds},
           {"break", "what a broken seam costs a state's key", Parameter::real, 5, 0, 50},
           {"noise", "the deviation of the random part of a placement's key", Parameter::real,
            0.015, 0, 10},
           {"slack", "the weight of a side that finds no partner, in the colour estimate",
            Parameter::real, 0.5, 0.01, 10},
           {"focus", "how much it favours a pool with few colours left", Parameter::real, 0.15, 0,
            2},
           {"tail", "the last lines, which are filled crosswise", Parameter::whole, 5, 0, max_side},
           {"turn", "the corner and the direction in which it begins; -1 plans them from the pins",
            Parameter::whole, OrderShape::planned, OrderShape::planned, 7},
           {"finish", "the last cells, which the exact search tries again", Parameter::whole, 0, 0,
            most_bounded_pieces},
           {"effort", "the placements of that search, for each unit of width", Parameter::whole, 8,
            1, 1e6},
           {"attempt", "chooses another random stream for the same seed", Parameter::whole, 0, 0,
            1e9},
           {"flank",
            "the far columns of the tail, which are filled first; -1 plans them from the pins",
            Parameter::whole, OrderShape::planned, OrderShape::planned, max_side},
           {"kept", "the states that it stores between stages, for a width beyond memory; 0 is all",
            Parameter::whole, 0, 0, max_beam_width},
           {"shake", "more noise in the first cells, so that wide beams differ from seed to seed",
            Parameter::real, 0, 0, 10}},
      .traits = {Trait::builds_on_given, Trait::legal_only, Trait::uses_threads},
      .revision = 2,
      .memory =
          [](const Choice& choice, const RunSpec& spec, std::size_t limit) {
            double width = choice.real("width");
            const bool paced = width == 0;
            if (paced)
              width = spec.budget.seconds * most_states_a_second / spec.puzzle->grid.cells();
            // What is kept of a wider beam takes up to half as much again.
            if (const double kept = choice.real("kept"); kept > 0)
              width = std::min(width, 1.5 * kept);
            const std::size_t bytes =
                static_cast<std::size_t>(width) * GuidedBeam::bytes_a_state(*spec.puzzle);
            return paced ? std::min(limit, bytes) : bytes;
          },
      .shorten = [](Choice& choice) { return choice.cap("width", 1024); }};
  return info;
}

std::vector<int> GuidedStart::order(Grid grid, const Board& start) const {
  return fill_order(grid, start,
                    {choice_.whole("tail"), choice_.whole("turn"), choice_.whole("flank")});
}

GuidedStart::Capacity GuidedStart::capacity(const Puzzle& puzzle, const Board& start,
                                            std::size_t memory) const {
  const GuidedBeam beam(puzzle, start, order(puzzle.grid, start), {}, BeamKind::board,
                        kernels::scalar_kernels, {});
  return {beam.widest(memory), beam.most_kept(memory)};
}

Opening GuidedStart::open(Context& context) const {
  Clock& clock = context.clock;
  const Board start = context.given_or_pins();
  const std::vector<int> cells = order(context.puzzle.grid, start);
  const Guidance guidance{choice_.real("break"), choice_.real("noise"), choice_.real("slack"),
                          choice_.real("focus"), choice_.real("shake")};
  GuidedBeam beam(context.puzzle, start, cells, guidance, BeamKind::board, context.kernels,
                  context.stream(first_attempt_stream + choice_.whole("attempt")));
  const int finish_cells = std::min(choice_.whole("finish"), beam.cells_left());
  const int effort = finish_cells > 0 ? choice_.whole("effort") : 0;
  const Breadth asked{static_cast<std::size_t>(choice_.whole("width")),
                      static_cast<std::size_t>(choice_.whole("kept"))};
  // A node of the finish costs about half as much as a state.
  BeamDriver driver(context, beam, asked, effort / 2.0 + 1);
  if (finish_cells == 0) driver.use_checkpoint();

  driver.fill_until(finish_cells);
  const std::vector<Prefix> prefixes =
      strongest_prefixes(context.puzzle, beam, finish_cells > 0 ? most_prefixes : 0);
  driver.fill_until(0);
  Tape widths = driver.tape();

  const Prefix unfinished =
      std::ranges::min(strongest_prefixes(context.puzzle, beam, 8), {}, &Prefix::breaks);
  Opening opening{.board = unfinished.board, .exhaustive = driver.exhaustive()};
  // One decision more than the beam has steps says that the finish was given up.
  if (finish_cells > 0 && !clock.decisions_left()) {
    Prefix finished = finish_exactly(
        context, std::span(cells).last(finish_cells), prefixes,
        static_cast<std::int64_t>(unpacked(widths.back()).width) * effort, unfinished);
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
