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
    bool padded = false;
    double yield = 1;  // children for each parent, when last used
    std::array<kernels::ListSpan, max_colour + 1> by_colour{};
    Buffer<std::uint32_t> entries;

    [[nodiscard]] kernels::RingLists view() const {
      return {by_colour.data(), entries.data(), static_cast<int>(longest), padded};
    }
  };

  /// The states of a depth from `first` on.
  [[nodiscard]] kernels::RingLayer layer(std::size_t depth, std::size_t first = 0) const;
  /// A state's colour toward the ring's last cell, which lies in a spare byte of its set.
  [[nodiscard]] std::uint8_t& closing_colour(std::size_t depth, std::size_t state) const;
  [[nodiscard]] int side_toward(int cell, int other) const;
  void prepare(const Board& board, const std::vector<int>& walk, std::size_t depth);
  /// Readies the lists that the states from `first` up to `end` choose from.
  Lists& lists(int gain, const kernels::RingLayer& parents, std::size_t first, std::size_t end);
  void list_top_gain();
  void advance(std::size_t depth);
  /// Lists the children of some states, and returns how many. It stops once the layer would be
  /// full. `space_at` gets how many there are so far, and gives room for the next ones.
  template <class Space>
  std::size_t expand(const Lists& lists, std::size_t depth, std::size_t first, std::size_t end,
                     const Space& space_at) const;
  void add_children(std::size_t depth, const Group& group, int gain);
  /// The parent and the lane of the best child at the last cell.
  std::pair<std::size_t, int> close(const std::vector<int>& walk);

  const Context& context_;
  std::size_t width_;
  int colours_;
  int words_ = 0;
  Pool pool_;
  std::vector<std::uint32_t> plain_entries_;  // by lane
  std::vector<std::uint32_t> entries_;        // the same, with their colours at the present cell
  std::array<Buffer<std::uint32_t>, 2> available_;
  RingHistory history_;

  std::vector<Group> groups_;
  std::size_t next_size_ = 0;
  int entry_side_ = -1;
  int top_gain_ = 0;
  std::array<Lists, most_gain + 1> lists_;
  // By chunk. The first chunk's children go straight into the history.
  std::vector<std::vector<std::uint32_t>> children_;
  std::vector<std::size_t> counts_;
  std::vector<std::size_t> places_;
};

}  // namespace e2lab
