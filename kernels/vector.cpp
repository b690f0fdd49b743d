// Compiled once for each instruction set; see cmake/Kernels.cmake.

#include "kernels/beam_grow.hpp"
#include "kernels/beam_list.hpp"
#include "kernels/byte_lanes.hpp"
#include "kernels/chain.hpp"
#include "kernels/conflicts.hpp"
#include "kernels/draw.hpp"
#include "kernels/exact.hpp"
#include "kernels/kernels.hpp"
#include "kernels/lane_refill.hpp"
#include "kernels/perfect.hpp"
#include "kernels/ratings.hpp"
#include "kernels/refill.hpp"
#include "kernels/ring.hpp"
#include "kernels/roulette.hpp"

namespace e2lab::kernels {

const Kernels E2LAB_VECTOR_TABLE = {
    E2LAB_VECTOR_NAME, list_slots,      list_differences, rank_cells,      draw_targets,
    key_cells,         spin_roulette,   refill,           refill_exact,    refill_lanes<ByteLanes>,
    ByteLanes::count,  rate_candidates, list_lanes,       list_unused,     ring_list,
    ring_expand,       ring_grow,       count_at_least,   keep_at_least,   beam_list,
    beam_rate,         beam_grow,       beam_chain,       beam_add_worths, perfect_step};

}  // namespace e2lab::kernels
