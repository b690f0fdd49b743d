#pragma once

#include <map>

#include "src/cas/frame.hpp"
#include "src/formats/document.hpp"

namespace e2lab {

/// Frames of one puzzle, kept as their outer rings alone.
class FrameList {
 public:
  explicit FrameList(const Puzzle& puzzle)
      : pins_(puzzle.pinned_board()), ring_(puzzle.grid.ring(0)) {}

  void add(const Board& frame);
  [[nodiscard]] int size() const { return static_cast<int>(codes_.size() / ring_.size()); }
  Board operator[](int index) const;

 private:
  Board pins_;
  std::vector<int> ring_;
  std::vector<Code> codes_;
};

/// One board a line, of which the outer ring is taken. Refuses an imperfect frame, naming the line
/// and the cell.
FrameList read_frames(const std::string& path, const Puzzle& puzzle, const ReadOptions& options);

/// The distinct frames that each seed gives, found as they are asked for.
class SeededFrames {
 public:
  explicit SeededFrames(const Puzzle& puzzle) : puzzle_(&puzzle) {}

  Board frame(std::int64_t seed, int index);

 private:
  struct Found {
    FrameSearch search;
    FrameList frames;
  };

  const Puzzle* puzzle_;
  std::map<std::int64_t, Found> by_seed_;
};

}  // namespace e2lab
