// The scalar twin of every kernel.

#include "kernels/beam_grow.hpp"
#include "kernels/beam_list.hpp"
#include "kernels/chain_plain.hpp"
#include "kernels/conflicts.hpp"
#include "kernels/exact.hpp"
#include "kernels/kernels.hpp"
#include "kernels/perfect.hpp"
#include "kernels/ring.hpp"
#include "kernels/roulette.hpp"

namespace e2lab::kernels {
namespace {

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

const Kernels scalar_kernels = {
    "scalar",    list_slots,      list_differences,     rank_cells,          draw_targets,
    key_cells,   spin_roulette,   plain_refill,         refill_exact,        nullptr,
    0,           rate_candidates, list_lanes,           list_unused,         ring_list,
    ring_expand, ring_grow,       plain_count_at_least, plain_keep_at_least, beam_list,
    beam_rate,   beam_grow,       plain_chain,          beam_add_worths,     perfect_step};

}  // namespace e2lab::kernels
