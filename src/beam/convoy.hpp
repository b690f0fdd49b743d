#pragma once

#include <atomic>

#include "src/beam/sub_beam.hpp"
#include "src/util/spares.hpp"
#include "src/util/stop.hpp"

namespace e2lab {

/// What the sub-beams of one stretch share: their cuts, the layer that they divide, and the one
/// that they fill.
struct StretchWork {
  /// Runs the sub-beam of that number; see `SubBeam::run`.
  bool run(std::size_t number, SubBeamOutput& output, const std::function<bool()>& flush);
  /// Moves an output's states to the places from `at` on.
  void store(SubBeamOutput& output, std::size_t at) {
    output.store_in(next, origins, keys.data(), at);
  }
  /// Counts the states that a sub-beam has made.
  void count(const SubBeamOutput& output);

  const kernels::Kernels& kernels;
  std::span<const PlannedStep> plan;
  const Layer& layer;
  std::size_t sub_beams;
  Spares<SubBeam>& spare_sub_beams;
  Spares<SubBeamOutput>& spare_outputs;

  Layer& next;
  std::size_t room;
  Origins origins;                ///< its size is that of the stored states
  Buffer<std::int32_t> keys;      ///< with which those reached the last cut
  std::vector<std::size_t> made;  ///< by cell: the states of the present wave
};

/// Sub-beams that run side by side, but store their states in the order of their numbers, so that
/// threads change nothing. Each takes three steps: it runs, gets its place, and is stored.
class Convoy {
 public:
  Convoy(StretchWork& work, std::span<const std::size_t> numbers, const Stop& stop)
      : work_(work), numbers_(numbers), stop_(stop), members_(numbers.size()) {}

  /// Ends early if a sub-beam finds no room, or `stop` comes. Returns how many it has stored.
  std::size_t travel();

 private:
  struct Member {
    std::unique_ptr<SubBeamOutput> output;
    bool finished = false;
    std::size_t stored = 0;   ///< of its states, while it ran
    std::size_t waiting = 0;  ///< its part of `waiting_`
    std::optional<std::size_t> rest_at;
  };

  void run(std::size_t index);
  /// Deals with an output that has grown large. Returns whether its sub-beam may go on.
  bool flush(std::size_t index);
  void place(std::size_t index);
  void store(std::size_t index);

  StretchWork& work_;
  std::span<const std::size_t> numbers_;
  const Stop& stop_;
  std::vector<Member> members_;
  std::atomic<bool> halted_ = false;
  std::atomic<std::size_t> placed_ = 0;   // and so, whose turn it is
  std::atomic<std::size_t> waiting_ = 0;  // the states in large outputs whose turn has not come
};

}  // namespace e2lab
