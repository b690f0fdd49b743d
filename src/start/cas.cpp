#include "src/start/cas.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "kernels/tile.hpp"
#include "src/beam/guided_beam.hpp"
#include "src/beam/planner.hpp"
#include "src/cas/ring_beam.hpp"
#include "src/puzzle/score.hpp"
#include "src/start/frame.hpp"

namespace e2lab {
namespace {

/// Walks the ring again from `before`, to count what each cell could have taken and what it won.
RingResult survey_ring(const Context& context, Board before, const std::vector<int>& walk,
                       Pool& pool, Opening& opening) {
  const Puzzle& puzzle = context.puzzle;
  const std::vector<int> pieces = puzzle.unused_pieces(before);
  pool.assign(pieces);
  RingResult ring{puzzle.grid.ring_of(walk.front()), static_cast<int>(pieces.size())};
  for (const int cell : walk) {
    const std::uint32_t facing = facing_of(puzzle, before, cell);
    const int seams = kernels::count_bits(kernels::nonzero_bytes(facing));
    pool.rate(cell, facing);
    std::int16_t fits = 0;
    std::uint32_t previous = ~0U;
    for (const std::uint32_t lane : pool.lanes_rated(seams + 1)) {
      if (std::exchange(previous, lane / 4) != lane / 4) ++fits;
    }
    opening.fits[cell] = fits;
    const Code code = before[cell] = opening.board[cell];
    pool.retire(
        4 * static_cast<int>(std::ranges::lower_bound(pieces, piece_of(code)) - pieces.begin()));
    ring.matches += kernels::matches(packed(puzzle.sides(code)), facing);
  }
  return ring;
}

}  // namespace

const OperatorInfo& CasStart::info() {
  static OperatorInfo info{
      .name = "cas",
      .about = "a perfect frame, then ring by ring",
      .parameters =
          {{"width", "the states that a ring's beam keeps", Parameter::whole, 1024, 1,
            max_beam_width},
           {"shell", "how a ring is filled", Parameter::word, 0, 0, 0, {"beam", "mip", "guided"}},
           {"rings", "fill only this many outer rings, and freeze them; 0 is all", Parameter::whole,
            0, 0, max_side / 2.0},
           {"pivots", "the MIP's limit on work for one ring", Parameter::whole, 50'000, 1, 2e9},
           {"seconds", "the MIP's limit on time for one ring; 0 is none", Parameter::real, 0, 0,
            1e6}},
      .traits = {Trait::builds_on_given, Trait::starts_from_frame, Trait::legal_only,
                 Trait::uses_threads},
      .partial_revisions =
          [](const Choice& choice) { return choice.word("shell") == "guided" ? 3 : 0; },
      .memory =
          [](const Choice& choice, const RunSpec& spec, std::size_t /*limit*/) {
            const Puzzle& puzzle = *spec.puzzle;
            const CasStart start(choice);
            return start.shell_ == Shell::guided
                       ? BeamPlanner(puzzle).bytes({start.width_, start.width_})
                       : start.width_ * RingBeam::bytes_a_state(puzzle.grid);
          },
      .shorten =
          [](Choice& choice) {
            // A hard ring could hold the trial up for as long as the run.
            if (choice.real("seconds") == 0) choice.set("seconds", "0.5");
            return choice.cap("width", 1024);
          }};
  return info;
}

CasStart::CasStart(const Choice& choice)
    : width_(choice.whole("width")),
      shell_(static_cast<Shell>(choice.whole("shell"))),
      rings_(choice.whole("rings")),
      limit_{static_cast<std::uint64_t>(choice.whole("pivots")), choice.real("seconds")} {}

Opening CasStart::open(Context& context) const {
  const Puzzle& puzzle = context.puzzle;
  const Grid grid = puzzle.grid;
  Opening opening{FrameStart::frame(context), {}, {}, std::vector<std::int16_t>(grid.cells(), -1)};
  Board& board = opening.board;
  Pool pool(puzzle, Rules::legal, context.kernels);
  std::optional<RingBeam> beam;
  if (shell_ != Shell::guided) beam.emplace(context, width_);

  for (int ring = 1; ring < grid.rings() && (rings_ == 0 || ring < rings_); ++ring) {
    std::vector<int> walk = grid.ring(ring);
    std::erase_if(walk, [&](int cell) { return board[cell] != no_piece; });
    if (walk.empty()) continue;
    const Board before = board;
    if (beam) {
      beam->fill(board, walk);
    } else {
      board =
          run_guided_beam(context, before, walk, {.width = static_cast<int>(width_), .polish = 0},
                          context.stream(-1 - walk.front()))
              .board;
    }
    const MipProof proof = shell_ == Shell::mip ? improve_ring_by_mip(context, board, walk, limit_)
                                                : MipProof{-1, false};
    RingResult& result =
        opening.rings.emplace_back(survey_ring(context, before, walk, pool, opening));
    result.bound = proof.bound;
    result.optimal = proof.optimal ? 1 : 0;
  }
  const std::vector<int> broken = breaks_by_ring(grid, puzzle.edges(board));
  for (RingResult& result : opening.rings) result.breaks = broken[result.ring];
  if (rings_ > 0) opening.frozen = board;
  fill_greedily(context, board, puzzle.unused_pieces(board), nullptr);
  return opening;
}

}  // namespace e2lab
