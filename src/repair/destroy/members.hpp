#pragma once

#include "src/repair/destroy/band.hpp"
#include "src/repair/destroy/component.hpp"
#include "src/repair/destroy/mismatched.hpp"
#include "src/repair/destroy/random.hpp"
#include "src/repair/destroy/random_range.hpp"
#include "src/repair/destroy/related.hpp"
#include "src/repair/destroy/scattered.hpp"
#include "src/repair/destroy/weighted.hpp"
#include "src/repair/destroy/window.hpp"

namespace e2lab {

/// The destroy operators that a pool may hold, and then `Others`.
///
/// Each has `Urn urn(WorkBoard&, Random&)`, which may be asked for iterations in any order, and
/// whose urns hold until the board changes. It says if its holes' `sizes_vary` widely, and if it
/// `lists_holes` in the board's `HoleLists`. It may also have:
///
///   void set_moment(Moment)   if it changes over a run
///   void follow(WorkBoard&)   if it must see every board, even where a pool chooses another member
///   bool is_steady()          whether the urn that it gave last took no random number, and so
///                             serves every iteration until the board changes
template <class... Others>
using MembersAnd = std::variant<MismatchedDestroy, RandomDestroy, RandomRangeDestroy, BandDestroy,
                                ComponentDestroy, ScatteredDestroy, WeightedDestroy, WindowDestroy,
                                RelatedDestroy, Others...>;

}  // namespace e2lab
