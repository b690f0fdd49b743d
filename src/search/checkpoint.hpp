#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

namespace e2lab {

/// Moves bytes between a search and its checkpoint, in whichever direction is under way.
using Transfer = std::function<void(void* data, std::size_t bytes)>;

/// Where one long run keeps its progress, so that a kill costs little of it.
class Checkpoint {
 public:
  /// Passes all of a search's state through the transfer, always in the same order.
  using Contents = std::function<void(const Transfer&)>;

  virtual ~Checkpoint() = default;

  /// Does nothing unless this same run has saved before.
  virtual void restore(const Contents& contents) = 0;
  /// Saves if a save is due, and always if the run is about to be stopped, which `last` says.
  virtual void offer(const Contents& contents, bool last) = 0;
  /// Told how far the search has come, before each offer. Its polish follows the last cell.
  virtual void note(int /*cells_filled*/, int /*cells*/, std::uint64_t /*polish_work*/) {}
};

}  // namespace e2lab
