#include "src/search/context.hpp"

#include "src/util/error.hpp"

namespace e2lab {

Context::Context(RunSpec spec, const Machine& own_machine, bool with_loop, OnBest listener)
    : puzzle(*spec.puzzle),
      rules(spec.rules),
      budget(spec.budget),
      given(std::move(spec.given)),
      machine(own_machine),
      kernels(*machine.kernels),
      loops(with_loop),
      on_best(std::move(listener)),
      clock(machine.stop, std::move(spec.replay)),
      stream_seed_(combine(combine(spec.seed, puzzle.fingerprint()), spec.frame)) {}

void Context::require_width(std::size_t width, std::size_t widest) const {
  if (width <= widest) return;
  const std::string cause =
      fmt::format("a beam of width {} does not fit in {} MB, which holds width {}", width,
                  machine.memory() >> 20U, widest);
  if (machine.beam_memory <= machine.host_memory) refuse("{}; raise --memory", cause);
  throw std::runtime_error(cause + "; the limits of this host or job leave no more memory");
}

}  // namespace e2lab
