#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "src/puzzle/puzzle.hpp"
#include "src/search/clock.hpp"

namespace e2lab {

/// A new best score. The first event of a run is its start board, at iteration 0.
struct Event {
  std::uint64_t iteration = 0;
  double seconds = 0;
  std::int32_t score = 0;
};

/// One ring that CAS has filled.
struct RingResult {
  std::int32_t ring = 0;
  std::int32_t pool = 0;     ///< the pieces unused when it began
  std::int32_t breaks = 0;   ///< inside it, and against the ring around it
  std::int32_t matches = 0;  ///< gained by filling it
  std::int32_t bound = -1;   ///< the MIP's upper bound on `matches`, or -1
  std::int32_t optimal = 0;  ///< 1 if the MIP proved that

  bool operator==(const RingResult&) const = default;
};

/// A start board, and what was learned in building it.
struct Opening {
  Board board;
  Board frozen;  ///< the cells that the loop must leave alone; if empty, just the pins
  std::vector<RingResult> rings;
  /// For each cell that CAS filled, the pieces still unused on reaching it that match every
  /// placed neighbour; -1 elsewhere.
  std::vector<std::int16_t> fits;
  bool exhaustive = false;  ///< the guided beam never filled up, so a wider one is no better
  /// A stop narrowed the guided beam. A run of width 0 with this tape repeats it.
  std::optional<Tape> stopped_tape;
  /// The exact search proved that no board on this start scores more.
  std::optional<int> bound;
};

struct LoopResult {
  Board board;
  std::vector<Event> events;
  std::uint64_t iterations = 0;
  std::uint64_t accepted = 0;
  std::uint64_t lifted = 0;
  std::uint64_t restarts = 0;
};

}  // namespace e2lab
