#include "src/cas/ring_beam.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <tuple>

#include "src/util/error.hpp"
#include "src/util/parallel.hpp"

namespace e2lab {
namespace {

/// Parents and children together. Where chunks end changes no result.
constexpr double states_a_ring_chunk = 4096;
/// So few states may well not end in every colour, and a list is dear to make.
constexpr std::size_t few_states = 128;

/// The most children that one call of the kernel lists.
constexpr std::size_t children_a_call = 4 * std::size_t{kernels::max_cells};
constexpr std::size_t space_a_call = children_a_call + kernels::list_slack;

/// The last byte stays free. It would hold some of the last 57 pieces.
int words_for(std::size_t pieces) { return static_cast<int>(chunks_of(pieces + 57, 256) * 8); }

std::size_t most_words(Grid grid) {
  return words_for(static_cast<std::size_t>(grid.width - 2) * (grid.height - 2));
}

}  // namespace

std::size_t RingBeam::bytes_a_state(Grid grid) {
  // Two layers, a history as long as the longest ring, and the children in the making.
  return 2 * (4 * most_words(grid)) + 4 * grid.ring(0).size() + 16;
}

RingBeam::RingBeam(const Context& context, std::size_t width)
    : context_(context),
      width_(width),
      colours_(context.puzzle.colours() + 1),
      pool_(context.puzzle, Rules::legal, context.kernels),
      plain_entries_(4 * context.puzzle.pieces.size() + kernels::block),
      entries_(plain_entries_.size()) {
  const Grid grid = context.puzzle.grid;
  const std::size_t words = most_words(grid);
  context.machine.require_memory(width * bytes_a_state(grid),
                                 fmt::format("a beam of width {}", width));
  for (std::uint32_t lane = 0; lane < entries_.size(); ++lane)
    plain_entries_[lane] = kernels::ring_entry(lane);
  for (auto& sets : available_) sets = Buffer<std::uint32_t>(width * words);
  history_ = RingHistory(width, grid.ring(0).size(), space_a_call);
  for (Lists& lists : lists_) lists.entries = Buffer<std::uint32_t>(colours_ * entries_.size());
}

kernels::RingLayer RingBeam::layer(std::size_t depth, std::size_t first) const {
  return {&available_[depth % 2][first * words_], history_.layer(depth) + first, words_};
}

std::uint8_t& RingBeam::closing_colour(std::size_t depth, std::size_t state) const {
  static_assert(std::endian::native == std::endian::little);
  return reinterpret_cast<std::uint8_t*>(layer(depth, state).available)[4 * words_ - 1];
}

int RingBeam::side_toward(int cell, int other) const {
  for (int side = 0; side < 4; ++side) {
    if (context_.puzzle.grid.neighbour(cell, side) == other) return side;
  }
  return -1;
}

void RingBeam::prepare(const Board& board, const std::vector<int>& walk, std::size_t depth) {
  const int cell = walk[depth];
  entry_side_ = depth > 0 ? side_toward(cell, walk[depth - 1]) : -1;
  top_gain_ = pool_.rate(cell, facing_of(context_.puzzle, board, cell)) - (entry_side_ < 0 ? 1 : 0);
  for (Lists& lists : lists_) {
    lists.built = lists.size = lists.longest = 0;
    lists.padded = false;
  }
  const int exit = depth + 1 < walk.size() ? side_toward(cell, walk[depth + 1]) : -1;
  // Grey never matches, and a pool shows it as a colour that is too large.
  const std::uint8_t wanted = exit < 0 ? 0 : 0xFF;
  const std::uint8_t* colours = pool_.side(std::max(exit, 0));
  const std::uint32_t* plain = plain_entries_.data();
  std::uint32_t* entries = entries_.data();
  for (int lane = 0, count = pool_.lanes(); lane < count; ++lane) {
    const std::uint8_t colour = colours[lane] > max_colour ? 0 : colours[lane] & wanted;
    entries[lane] = plain[lane] | static_cast<std::uint32_t>(colour) << kernels::ring_colour_shift;
  }
  if (entry_side_ >= 0) list_top_gain();
}

// These candidates match all that they can, so they are few and each is in one list only.
void RingBeam::list_top_gain() {
  Lists& lists = lists_[top_gain_];
  const std::uint8_t* facing = pool_.side(entry_side_);
  const std::span<const std::uint32_t> lanes = pool_.lanes_rated(top_gain_);
  const auto list_with = [&](std::uint32_t stride) {
    for (int colour = 0; colour < colours_; ++colour)
      lists.by_colour[colour] = {colour * stride, 0};
    std::uint32_t longest = 0;
    for (const std::uint32_t lane : lanes) {
      if (facing[lane] >= colours_) continue;  // grey
      kernels::ListSpan& list = lists.by_colour[facing[lane]];
      lists.entries[list.first + list.count++] = entries_[lane];
      longest = std::max(longest, list.count);
    }
    lists.longest = longest;
  };
  std::fill_n(lists.entries.data(), colours_ * kernels::list_slack, kernels::ring_padding);
  list_with(kernels::list_slack);
  lists.padded = lists.longest <= kernels::list_slack;
  if (!lists.padded) list_with(lists.longest);
  lists.built = ~std::uint64_t{0};
}

RingBeam::Lists& RingBeam::lists(int gain, const kernels::RingLayer& parents, std::size_t first,
                                 std::size_t end) {
  Lists& lists = lists_[gain];
  // With no previous cell, every state ends in grey.
  std::uint64_t wanted = entry_side_ < 0 ? 1 : pool_.colours_shown();
  if (end - first < few_states && (wanted & ~lists.built) != 0) {
    wanted = 0;
    for (std::size_t state = first; state < end; ++state)
      wanted |= std::uint64_t{1} << kernels::ring_colour(parents.made_by[state]);
  }
  for (wanted &= ~lists.built, lists.built |= wanted; wanted != 0; wanted &= wanted - 1) {
    const int colour = std::countr_zero(wanted);
    const auto count = static_cast<std::uint32_t>(context_.kernels.ring_list(
        pool_.ratings(), pool_.side(std::max(entry_side_, 0)), entries_.data(), pool_.lanes(),
        colour, gain + 1, &lists.entries[lists.size]));
    lists.by_colour[colour] = {lists.size, count};
    lists.longest = std::max(lists.longest, count);
    lists.size += count;
  }
  return lists;
}

template <class Space>
std::size_t RingBeam::expand(const Lists& lists, std::size_t depth, std::size_t first,
                             std::size_t end, const Space& space_at) const {
  const std::size_t batch = children_a_call / lists.longest;
  std::size_t listed = 0;
  for (std::size_t at = first; at < end && listed < width_ - next_size_; at += batch) {
    std::uint32_t* children = space_at(listed);
    const int count = context_.kernels.ring_expand(
        layer(depth, at), static_cast<int>(std::min(batch, end - at)), lists.view(), children);
    const auto earlier_parents = static_cast<std::uint32_t>(at - first)
                                 << kernels::ring_parent_shift;
    for (int i = 0; i < count && at > first; ++i) children[i] += earlier_parents;
    listed += count;
  }
  return listed;
}

// Works in waves that are just large enough, by the last yield, to fill the layer.
void RingBeam::add_children(std::size_t depth, const Group& group, int gain) {
  Lists& candidates = lists_[gain];
  const kernels::RingLayer parents = layer(depth);
  std::uint32_t* made_by = history_.layer(depth + 1);
  for (std::size_t first = group.first; first < group.end && next_size_ < width_;) {
    const auto needed = static_cast<std::size_t>(static_cast<double>(width_ - next_size_) * 1.05 /
                                                 candidates.yield) +
                        2;
    const std::size_t end = std::min(group.end, first + needed);
    if (lists(gain, parents, first, end).longest == 0) {
      first = end;
      continue;
    }
    const auto parents_a_chunk =
        1 + static_cast<std::size_t>(states_a_ring_chunk / (1 + candidates.yield));
    invariant(parents_a_chunk <= 1U << (32 - kernels::ring_parent_shift),
              "a child can name its parent");
    const std::size_t chunks = chunks_of(end - first, parents_a_chunk);
    children_.resize(std::max(chunks, children_.size()));
    counts_.resize(children_.size());
    places_.assign(chunks + 1, next_size_);
    const auto from = [&](std::size_t chunk) {
      return std::min(end, first + chunk * parents_a_chunk);
    };
    std::atomic<std::size_t> useful = chunks;  // the chunks that it takes to fill the layer
    const auto list = [&](std::size_t chunk) {
      if (chunk >= useful) return;
      std::vector<std::uint32_t>& own = children_[chunk];
      counts_[chunk] = expand(candidates, depth, from(chunk), from(chunk + 1), [&](std::size_t at) {
        if (chunk == 0) return made_by + next_size_ + at;
        own.resize(std::max(own.size(), at + space_a_call));
        return &own[at];
      });
    };
    const auto place = [&](std::size_t chunk) {
      if (chunk >= useful) return;
      places_[chunk + 1] = places_[chunk] + counts_[chunk];
      if (places_[chunk + 1] >= width_) useful = chunk + 1;
      history_.begin_chunk(depth + 1, places_[chunk], from(chunk));
    };
    const auto grow = [&](std::size_t chunk) {
      if (chunk >= useful) return;
      const std::size_t at = places_[chunk];
      const std::size_t count = std::min(places_[chunk + 1], width_) - at;
      if (chunk > 0) std::copy_n(children_[chunk].data(), count, made_by + at);
      context_.kernels.ring_grow(layer(depth, from(chunk)), made_by + at, static_cast<int>(count),
                                 layer(depth + 1, at).available);
    };
    pipe_chunks(chunks, std::cref(list), std::cref(place), std::cref(grow));
    candidates.yield = static_cast<double>(places_[useful] - next_size_ + 1) /
                       static_cast<double>(from(useful) - first);
    next_size_ = std::min(places_[useful], width_);
    first = end;
  }
}

void RingBeam::advance(std::size_t depth) {
  std::vector<Group> next;
  next_size_ = 0;
  for (int total = groups_.front().score + top_gain_;
       total >= groups_.back().score && next_size_ < width_; --total) {
    const std::size_t first = next_size_;
    for (const Group& group : groups_) {
      const int gain = total - group.score;
      if (gain >= 0 && gain <= top_gain_ && next_size_ < width_) add_children(depth, group, gain);
    }
    if (next_size_ > first) next.push_back({total, first, next_size_});
  }
  groups_ = std::move(next);
}

std::pair<std::size_t, int> RingBeam::close(const std::vector<int>& walk) {
  const std::size_t depth = walk.size() - 1;
  const kernels::RingLayer parents = layer(depth);
  const int back = walk.size() > 2 ? side_toward(walk.back(), walk.front()) : -1;
  const int closing = back < 0 ? 0 : 1;
  std::vector<std::uint32_t> listed(entries_.size());
  std::pair<std::size_t, int> best;
  int best_total = -1;
  for (const Group& group : groups_) {
    for (std::size_t state = group.first;
         state < group.end && group.score + top_gain_ + closing > best_total; ++state) {
      // An equal total wins only within the best state, by a lower lane.
      for (int gain = top_gain_;
           gain >= 0 && group.score + gain + closing >= best_total + (state == best.first ? 0 : 1);
           --gain) {
        const Lists& candidates = lists(gain, parents, state, state + 1);
        const int count =
            context_.kernels.ring_expand(layer(depth, state), 1, candidates.view(), listed.data());
        for (int i = 0; i < count; ++i) {
          const std::pair child(state, kernels::ring_lane(listed[i]));
          const bool closes =
              back >= 0 && pool_.side(back)[child.second] == closing_colour(depth, state);
          const int total = group.score + gain + (closes ? 1 : 0);
          if (total < best_total || (total == best_total && child > best)) continue;
          best_total = total;
          best = child;
        }
      }
    }
  }
  return best;
}

void RingBeam::fill(Board& board, const std::vector<int>& walk) {
  const std::vector<int> pieces = context_.puzzle.unused_pieces(board);
  pool_.assign(pieces);
  words_ = words_for(pieces.size());
  std::fill_n(available_[0].data(), words_, ~0U);
  groups_ = {{0, 0, 1}};
  history_.begin(walk.size());
  history_.layer(0)[0] = 0;
  for (std::size_t depth = 0; depth < walk.size(); ++depth) {
    context_.clock.stop().throw_if_requested();
    prepare(board, walk, depth);
    if (depth + 1 < walk.size()) advance(depth);
    const int back = depth == 0 && walk.size() > 2 ? side_toward(walk.front(), walk.back()) : -1;
    for (std::size_t state = 0; back >= 0 && state < next_size_; ++state)
      closing_colour(1, state) = pool_.side(back)[kernels::ring_lane(history_.layer(1)[state])];
  }
  auto [state, lane] = close(walk);
  board[walk.back()] = pool_.code(lane);
  for (std::size_t depth = walk.size() - 1; depth > 0; --depth) {
    std::tie(state, lane) = history_.origin(depth, state);
    board[walk[depth - 1]] = pool_.code(lane);
  }
}

}  // namespace e2lab
