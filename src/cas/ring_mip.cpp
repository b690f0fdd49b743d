#include "src/cas/ring_mip.hpp"

#include <dlfcn.h>
#include <sys/mman.h>

#include <numeric>

#include "src/cas/ring_program.hpp"
#include "src/puzzle/score.hpp"
#include "src/util/error.hpp"
#include "src/util/module.hpp"

namespace e2lab {

std::string_view cbc_module_bytes();

namespace {

/// OpenBLAS reserves a buffer as it loads and one for each thread, and waits for ever if it cannot.
void require_blas_buffers(int count) {
  const std::size_t bytes = (std::size_t{136} << 20U) * count + (std::size_t{64} << 20U);
  void* trial = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (trial == MAP_FAILED || munmap(trial, bytes) != 0)
    refuse("the MIP solver reserves {} MB; raise `ulimit -v`, or use fewer threads", bytes >> 20U);
}

decltype(&e2lab_solve_mip) load_solver(int threads) {
  require_blas_buffers(1);
  void* module = load_module(cbc_module_bytes(), "the MIP solver");
  if (dlsym(module, "openblas_get_config") != nullptr) require_blas_buffers(threads);
  return reinterpret_cast<decltype(&e2lab_solve_mip)>(dlsym(module, "e2lab_solve_mip"));
}

/// Puts the solver's fill on `board` if that is better, and returns what it gains.
int take_if_better(const Puzzle& puzzle, const MipTask& task, Board& board) {
  Board found = board;
  for (std::size_t i = 0; i < task.best.size(); ++i) {
    if (task.best[i] > 0.5)
      found[task.program.placements[i].cell] = task.program.placements[i].code;
  }
  const int gain =
      score(puzzle.grid, puzzle.edges(found)) - score(puzzle.grid, puzzle.edges(board));
  if (gain <= 0 || !piece_problems(puzzle, found).empty()) return 0;
  board = found;
  return gain;
}

}  // namespace

MipProof improve_ring_by_mip(Context& context, Board& board, const std::vector<int>& walk,
                             MipLimit limit) {
  static const auto solve_mip = load_solver(context.machine.threads);
  Clock& clock = context.clock;
  const bool timed = limit.seconds > 0;
  const Stop stop(&clock.stop(), timed && !clock.replaying() ? limit.seconds : INFINITY,
                  clock.time());
  if (timed && clock.replaying()) limit.pivots = clock.decide(0);

  const RingProgram program(context.puzzle, board, walk);
  auto gained = static_cast<int>(
      std::inner_product(program.gain.begin(), program.gain.end(), program.start.begin(), 0.0));
  std::uint64_t pivots = 0;
  // Running out of time lowers the limit on pivots, which a replay can then repeat.
  const auto pivoted = [&] {
    if (++pivots < limit.pivots && stop.requested()) limit.pivots = pivots;
  };
  MipTask task{program, gained, pivoted, [&] { return pivots >= limit.pivots; }};
  if (gained < program.seams) solve_mip(task);
  clock.stop().throw_if_requested();
  if (timed && !clock.replaying()) clock.decide(limit.pivots);

  gained += take_if_better(context.puzzle, task, board);
  const bool optimal = gained >= task.bound || task.searched_all;
  return {optimal ? gained : task.bound, optimal};
}

}  // namespace e2lab
