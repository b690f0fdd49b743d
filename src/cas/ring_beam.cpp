#include "src/cas/ring_beam.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <tuple>

#include "src/util/parallel.hpp"

namespace e2lab {
namespace {

/// Parents and children together. Where chunks end changes no result.
constexpr double states_a_ring_chunk = 4096;
/// So few states may well not end in every colour, and a list is dear to make.
constexpr std::size_t few_states = 128;

int words_for(std::size_t pieces) { return static_cast<int>(chunks_of(pieces + 1, 256) * 8); }

std::size_t most_words(Grid grid) {
  return words_for(static_cast<std::size_t>(grid.width - 2) * (grid.height - 2));
}

}  // namespace

std::size_t RingBeam::bytes_a_state(Grid grid) {
  // Two layers, a history as long as the longest ring, and the children in the making.
  return 2 * (4 * most_words(grid) + 2) + 4 * grid.ring(0).size() + 8;
}

RingBeam::RingBeam(const Context& context, std::size_t width)
    : context_(context),
      width_(width),
      colours_(context.puzzle.colours() + 1),
      pool_(context.puzzle, Rules::legal, context.kernels),
      lanes_(4 * context.puzzle.pieces.size() + kernels::block),
      lane_ends_(lanes_.size()) {
  const Grid grid = context.puzzle.grid;
  const std::size_t words = most_words(grid);
  context.require_width(width, context.machine.memory() / bytes_a_state(grid));
  std::iota(lanes_.begin(), lanes_.end(), 0);
  for (auto& used : used_) used = Buffer<std::uint32_t>(width * words);
  for (auto& ends : ends_) ends = Buffer<std::uint16_t>(width);
  history_ = RingHistory(width, grid.ring(0).size());
  for (Lists& lists : lists_) lists.entries = Buffer<std::uint32_t>(colours_ * lanes_.size());
}

kernels::RingLayer RingBeam::layer(std::size_t depth) const {
  return {used_[depth % 2].data(), ends_[depth % 2].data(), words_};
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
  for (Lists& lists : lists_) lists.built = lists.size = lists.longest = 0;
  if (entry_side_ >= 0) list_top_gain();

  std::uint16_t* ends = lane_ends_.data();
  const int count = pool_.lanes();
  const int exit = depth + 1 < walk.size() ? side_toward(cell, walk[depth + 1]) : -1;
  if (exit < 0) {
    std::fill_n(ends, count, 0);
  } else {
    std::copy_n(pool_.side(exit), count, ends);
  }
  if (const int back = depth == 0 && walk.size() > 2 ? side_toward(cell, walk.back()) : -1;
      back >= 0) {
    for (int lane = 0; lane < count; ++lane) ends[lane] |= pool_.side(back)[lane] << 8U;
  }
}

// These candidates match all that they can, so they are few and each is in one list only.
void RingBeam::list_top_gain() {
  Lists& lists = lists_[top_gain_];
  const std::uint8_t* entry = pool_.side(entry_side_);
  const std::span<const std::uint32_t> lanes = pool_.lanes_rated(top_gain_);
  const auto stride = static_cast<std::uint32_t>(lanes.size());
  for (int colour = 0; colour < colours_; ++colour) lists.by_colour[colour] = {colour * stride, 0};
  for (const std::uint32_t lane : lanes) {
    if (entry[lane] >= colours_) continue;  // grey
    kernels::ListSpan& list = lists.by_colour[entry[lane]];
    lists.entries[list.first + list.count++] = lane;
    lists.longest = std::max(lists.longest, list.count);
  }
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
      wanted |= std::uint64_t{1} << (parents.ends[state] & 0xFFU);
  }
  for (wanted &= ~lists.built, lists.built |= wanted; wanted != 0; wanted &= wanted - 1) {
    const int colour = std::countr_zero(wanted);
    const auto count = static_cast<std::uint32_t>(context_.kernels.ring_list(
        pool_.ratings(), pool_.side(std::max(entry_side_, 0)), lanes_.data(), pool_.lanes(), colour,
        gain + 1, &lists.entries[lists.size]));
    lists.by_colour[colour] = {lists.size, count};
    lists.longest = std::max(lists.longest, count);
    lists.size += count;
  }
  return lists;
}

void RingBeam::expand(const Lists& lists, const kernels::RingLayer& parents, std::size_t first,
                      std::size_t end, std::vector<std::uint32_t>& children) const {
  constexpr std::size_t room = 4 * std::size_t{kernels::max_cells};
  std::array<std::uint32_t, room + kernels::list_slack> listed;
  const std::size_t batch = room / lists.longest;
  const kernels::RingLayer own{parents.used + first * parents.words, parents.ends + first,
                               parents.words};
  children.clear();
  for (std::size_t at = first; at < end && children.size() < width_ - next_size_; at += batch) {
    const int count =
        context_.kernels.ring_expand(own, at - first, static_cast<int>(std::min(batch, end - at)),
                                     lists.by_colour.data(), lists.entries.data(), listed.data());
    children.insert(children.end(), listed.begin(), listed.begin() + count);
  }
}

// Works in waves that are just large enough, by the last yield, to fill the layer.
void RingBeam::add_children(std::size_t depth, const Group& group, int gain) {
  Lists& candidates = lists_[gain];
  const kernels::RingLayer parents = layer(depth);
  const kernels::RingLayer next = layer(depth + 1);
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
    const std::size_t chunks = chunks_of(end - first, parents_a_chunk);
    children_.resize(std::max(chunks, children_.size()));
    places_.assign(chunks + 1, next_size_);
    const auto from = [&](std::size_t chunk) {
      return std::min(end, first + chunk * parents_a_chunk);
    };
    std::atomic<std::size_t> useful = chunks;  // the chunks that it takes to fill the layer
    const auto list = [&](std::size_t chunk) {
      if (chunk >= useful) return;
      expand(candidates, parents, from(chunk), from(chunk + 1), children_[chunk]);
    };
    const auto place = [&](std::size_t chunk) {
      if (chunk >= useful) return;
      places_[chunk + 1] = places_[chunk] + children_[chunk].size();
      if (places_[chunk + 1] >= width_) useful = chunk + 1;
      history_.open_brood(depth + 1, places_[chunk], from(chunk));
    };
    const auto grow = [&](std::size_t chunk) {
      if (chunk >= useful) return;
      const std::size_t at = places_[chunk];
      const std::span kept(children_[chunk].data(), std::min(places_[chunk + 1], width_) - at);
      history_.store(depth + 1, at, kept);
      context_.kernels.ring_grow(parents, from(chunk), kept.data(), static_cast<int>(kept.size()),
                                 lane_ends_.data(), next, at);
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
  const kernels::RingLayer parents = layer(walk.size() - 1);
  const int back = walk.size() > 2 ? side_toward(walk.back(), walk.front()) : -1;
  const int closing = back < 0 ? 0 : 1;
  std::vector<std::uint32_t> listed(lanes_.size());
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
            context_.kernels.ring_expand(parents, state, 1, candidates.by_colour.data(),
                                         candidates.entries.data(), listed.data());
        for (int i = 0; i < count; ++i) {
          const std::pair child(state, static_cast<int>(listed[i] & kernels::code_mask));
          const bool closes =
              back >= 0 && pool_.side(back)[child.second] == parents.ends[state] >> 8U;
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
  std::fill_n(used_[0].data(), words_, 0);
  ends_[0][0] = 0;
  groups_ = {{0, 0, 1}};
  history_.begin(walk.size());
  for (std::size_t depth = 0; depth < walk.size(); ++depth) {
    context_.clock.throw_if_stopped();
    prepare(board, walk, depth);
    if (depth + 1 < walk.size()) advance(depth);
  }
  auto [state, lane] = close(walk);
  board[walk.back()] = pool_.code(lane);
  for (std::size_t depth = walk.size() - 1; depth > 0; --depth) {
    std::tie(state, lane) = history_.origin(depth, state);
    board[walk[depth - 1]] = pool_.code(lane);
  }
}

}  // namespace e2lab
