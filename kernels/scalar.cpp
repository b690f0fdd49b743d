// The scalar twin of every kernel.

#include "kernels/beam_grow.hpp"
#include "kernels/beam_list.hpp"
#include "kernels/chain_plain.hpp"
#include "kernels/exact.hpp"
#include "kernels/kernels.hpp"
#include "kernels/perfect.hpp"
#include "kernels/ring.hpp"
#include "kernels/weighted.hpp"

namespace e2lab::kernels {
namespace {

int score_seams(const BoardPlanes& board, int blocks) {
  int total = 0;
  for (int slot = block; slot < (blocks + 1) * block; ++slot) {
    const std::uint8_t right = board.side[1][slot];
    const std::uint8_t down = board.side[2][slot];
    if (right != 0 && right == board.side[3][slot + 1]) ++total;
    if (down != 0 && down == board.side[0][slot + board.stride]) ++total;
  }
  return total;
}

void count_conflicts(const BoardPlanes& board, std::uint32_t blocks, ConflictMap& map) {
  const int steps[4] = {-board.stride, 1, board.stride, -1};
  for (; blocks != 0; blocks &= blocks - 1) {
    const int index = lowest_bit(blocks);
    for (auto& set : map.with_count) set[index] = 0;
    for (int lane = 0; lane < block; ++lane) {
      const int slot = (index + 1) * block + lane;
      std::uint8_t count = 0;
      for (int side = 0; side < 4; ++side) {
        const std::uint8_t own = board.side[side][slot];
        const std::uint8_t other = board.side[side ^ 2][slot + steps[side]];
        if (own != 0 && other != 0 && own != other) ++count;
      }
      map.count[slot] = count;
      if (count > 0) map.with_count[count - 1][index] |= std::uint64_t{1} << lane;
    }
  }
}

int rate_candidates(const CandidatePlanes& candidates, std::uint32_t facing, int shape,
                    std::uint8_t* ratings) {
  int highest = 0;
  for (int lane = 0; lane < (candidates.count + block - 1) / block * block; ++lane) {
    int rating = 1;
    for (int side = 0; side < 4; ++side) {
      rating += candidates.side[side][lane] == side_of(facing, side) ? 1 : 0;
    }
    if (candidates.shape[lane] != shape) rating = 0;
    ratings[lane] = static_cast<std::uint8_t>(rating);
    if (rating > highest) highest = rating;
  }
  return highest;
}

void draw_targets(const Urn& urn, std::uint64_t noise, std::int32_t* targets) {
  for (int place = 0, group = 0; place < urn.count; ++place) {
    while (group < 3 && last_of_group(urn, group) < place) ++group;
    const int last = last_of_group(urn, group);
    const std::uint32_t choices = last > place ? last - place + 1 : 1;
    targets[place] = place + static_cast<int>(draw_below(draw_counter(noise, place), choices));
  }
}

}  // namespace

const Kernels scalar_kernels = {"scalar",
                                score_seams,
                                count_conflicts,
                                list_slots,
                                count_slots,
                                draw_targets,
                                draw_weighted,
                                plain_refill,
                                refill_exact,
                                nullptr,
                                0,
                                rate_candidates,
                                list_lanes,
                                list_unused,
                                ring_list,
                                ring_expand,
                                ring_grow,
                                plain_count_at_least,
                                plain_keep_at_least,
                                beam_list,
                                beam_rate,
                                beam_grow,
                                plain_chain,
                                beam_add_worths,
                                perfect_step};

}  // namespace e2lab::kernels
