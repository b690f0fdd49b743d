#include "src/beam/planner.hpp"

#include "src/beam/stretch.hpp"
#include "src/util/parallel.hpp"

namespace e2lab {
namespace {

/// The widening is a beam's width over what it stores. More than this gains too little.
constexpr std::size_t most_widening = 32;
/// A beam that stores only a part has longer stretches, and so longer paths for each state.
constexpr std::size_t long_path_bytes = 80;
/// The manual allows a thread 10 MB beside `--memory`. Its sub-beams leave this much to the pilot.
constexpr std::size_t spare_thread_bytes = std::size_t{6} << 20U;

constexpr std::size_t least_memory_to_widen = std::size_t{12} << 20U;

/// A small layer has more room to spare for each state, so below 128 MB a plan leaves some memory.
std::size_t plannable(std::size_t memory) {
  return std::min(memory, memory * 17 / 16 - std::min<std::size_t>(memory / 2, 8U << 20U));
}

/// Two layers, each with an eighth to spare.
std::size_t layers_bytes(std::size_t record_bytes) {
  return Layer::bytes_a_state(record_bytes) * 9 / 4;
}

}  // namespace

BeamPlanner::BeamPlanner(const Puzzle& puzzle, const Board& start, const BeamOptions& options)
    : BeamPlanner(
          BeamSteps(puzzle, start, fill_order(puzzle.grid, start, options.order()), options, {})
              .record_bytes()) {}

BeamPlanner::BeamPlanner(const Puzzle& puzzle)
    : BeamPlanner(puzzle, puzzle.pinned_board(), {.prices = std::string(no_prices)}) {}

// The 104 are for a state's path and children, and for the gaps in the heap.
std::size_t BeamPlanner::state_bytes() const { return layers_bytes(record_bytes_) + 104; }

// The smallest pilot widens as the beam does, and most from a layer that is only a third full.
std::size_t BeamPlanner::pilot_bytes_a_widening() const {
  return 3 * Stretch::least_pilot * layers_bytes(record_bytes_);
}

std::size_t BeamPlanner::bytes(BeamSize size) const {
  if (size.kept >= size.width) return size.width * state_bytes();
  const std::size_t smallest_pilot = std::min(size.width * layers_bytes(record_bytes_),
                                              size.width * pilot_bytes_a_widening() / size.kept);
  return size.kept * (state_bytes() + long_path_bytes) +
         std::max(size.kept * record_bytes_ / 2 + spare_thread_bytes, smallest_pilot) -
         spare_thread_bytes;
}

std::size_t BeamPlanner::widest_whole(std::size_t memory) const {
  return std::max<std::size_t>(1, memory / state_bytes());
}

BeamSize BeamPlanner::widest_in_part(std::size_t memory) const {
  const std::size_t kept = std::max<std::size_t>(
      1, plannable(memory) / (state_bytes() + long_path_bytes + record_bytes_ / 2));
  const std::size_t widening =
      (kept * record_bytes_ / 2 + spare_thread_bytes) / pilot_bytes_a_widening();
  return {kept * std::clamp<std::size_t>(widening, 1, most_widening), kept};
}

BeamOptions BeamPlanner::within(std::size_t memory, BeamOptions options) const {
  const BeamSize part = widest_in_part(memory);
  const std::size_t width = options.width;
  if (options.kept == 0 && width > widest_whole(memory) && width <= part.width)
    options.kept = static_cast<int>(part.kept);
  return options;
}

BeamSize BeamPlanner::nearest(std::size_t memory, BeamSize wanted) const {
  const std::size_t whole = std::min(wanted.width, widest_whole(plannable(memory)));
  // Just past the limit, storing all is better than the little more width.
  if (wanted.kept == wanted.width &&
      (wanted.width <= whole * 3 / 2 || memory < least_memory_to_widen))
    return {whole, whole};
  const BeamSize most = widest_in_part(memory);
  const std::size_t kept = std::min(wanted.kept, most.kept);
  return {std::min(wanted.width, kept * (most.width / most.kept)), kept};
}

}  // namespace e2lab
