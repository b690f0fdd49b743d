#pragma once

#include <vector>

#include "src/cas/ring_history.hpp"
#include "src/puzzle/pool.hpp"
#include "src/search/context.hpp"
#include "src/util/buffer.hpp"

namespace e2lab {

/// The beam of CAS. A layer is sorted by score and a gain is 0 to 4, so children are produced in
/// their final order, total by total, from lists by gain and colour, and the rest are never made.
class RingBeam {
 public:
  RingBeam(const Context& context, std::size_t width);

  /// The memory that it takes for each unit of width.
  static std::size_t bytes_a_state(Grid grid);

  /// Fills the cells of `walk`, in that order, with pieces that are not on `board`.
  void fill(Board& board, const std::vector<int>& walk);

 private:
  static constexpr int most_gain = 4;
  struct Group {
    int score;
    std::size_t first;
    std::size_t end;
  };
  struct Lists {
    std::uint64_t built = 0;  // a bit for each colour whose list is ready
    std::uint32_t size = 0;
    std::uint32_t longest = 0;
    double yield = 1;  // children for each parent, when last used
    std::array<kernels::ListSpan, max_colour + 1> by_colour{};
    Buffer<std::uint32_t> entries;
  };

  [[nodiscard]] kernels::RingLayer layer(std::size_t depth) const;
  [[nodiscard]] int side_toward(int cell, int other) const;
  void prepare(const Board& board, const std::vector<int>& walk, std::size_t depth);
  /// Readies the lists that the states from `first` up to `end` choose from.
  Lists& lists(int gain, const kernels::RingLayer& parents, std::size_t first, std::size_t end);
  void list_top_gain();
  void advance(std::size_t depth);
  void expand(const Lists& lists, const kernels::RingLayer& parents, std::size_t first,
              std::size_t end, std::vector<std::uint32_t>& children) const;
  void add_children(std::size_t depth, const Group& group, int gain);
  /// The parent and the lane of the best child at the last cell.
  std::pair<std::size_t, int> close(const std::vector<int>& walk);

  const Context& context_;
  std::size_t width_;
  int colours_;
  int words_ = 0;
  Pool pool_;
  std::vector<std::uint32_t> lanes_;  // 0, 1, 2...
  std::array<Buffer<std::uint32_t>, 2> used_;
  std::array<Buffer<std::uint16_t>, 2> ends_;
  RingHistory history_;

  std::vector<Group> groups_;
  std::size_t next_size_ = 0;
  int entry_side_ = -1;
  int top_gain_ = 0;
  std::vector<std::uint16_t> lane_ends_;
  std::array<Lists, most_gain + 1> lists_;
  std::vector<std::vector<std::uint32_t>> children_;  // by chunk
  std::vector<std::size_t> places_;
};

}  // namespace e2lab
