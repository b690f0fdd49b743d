#pragma once

#include <array>
#include <span>

#include "kernels/kernels.hpp"
#include "src/beam/steps.hpp"

namespace e2lab {

/// Below any key, with room to spare for sums.
inline constexpr std::int32_t lowest_key = -(1 << 30);

/// Which children are worth rating, and which are kept.
struct Cut {
  /// Children below this are dropped.
  std::int32_t key = lowest_key;
  /// By pass: how far a child's key is expected to lie above its parent's, at best. A parent that
  /// is further below the cut lists nothing.
  std::array<std::int32_t, CellLists::most_passes> reach{};
  /// Whether a parent's key counts for that with the gains of the seams that the pass matches.
  bool with_matches = false;

  [[nodiscard]] Cut at(std::int32_t other_key) const { return {other_key, reach, with_matches}; }
};

/// The children of a chunk of a layer, before they are built.
class Children {
 public:
  static constexpr std::size_t most_parents = 2048;

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::span<std::int32_t> keys() const { return {keys_.data(), size_}; }
  /// Each has a parent and a code; see kernels/beam_step.hpp.
  [[nodiscard]] std::span<std::uint32_t> moves() const { return {moves_.data(), size_}; }

  static std::uint32_t parent_of(std::uint32_t move) { return move >> kernels::child_parent_shift; }
  static Code code_of(std::uint32_t move) {
    return static_cast<Code>(move >> kernels::child_code_shift & kernels::code_mask);
  }

  /// Drops the last ones, or adds some that are not initialised.
  void resize(std::size_t size);
  /// Frees its memory, if that has grown to more than is usually needed.
  void trim();

  /// Becomes the children of `count` states that reach the cut.
  void find(const kernels::Kernels& kernels, const Step& step, const Cut& cut,
            const kernels::BeamLayer& layer, std::size_t count);
  /// Becomes the first children that one pass gives: about `wanted`, whatever their keys.
  void probe(const kernels::Kernels& kernels, const Step& step, const kernels::BeamPass& pass,
             const kernels::BeamLayer& layer, std::size_t count, int wanted);
  /// Builds `count` of them, from `first` on.
  void grow(const kernels::Kernels& kernels, const Step& step, const kernels::BeamLayer& layer,
            std::size_t first, std::size_t count, const kernels::BeamLayer& grown) const;

 private:
  void reserve(std::size_t room);

  std::size_t size_ = 0;
  std::size_t room_ = 0;
  Buffer<std::int32_t> keys_;
  Buffer<std::uint32_t> moves_;
};

/// The `rank`th highest key, counted from 1. There must be that many children. The search begins at
/// `near`.
std::int32_t key_at_rank(const kernels::Kernels& kernels, std::span<const Children> chunks,
                         std::size_t rank, std::int32_t near);

/// Keeps the `width` children with the highest keys, and of equals the earliest, in their order.
/// Returns the lowest key that it could keep: `near`, if there are not more than `width`.
std::int32_t keep_best(const kernels::Kernels& kernels, std::span<Children> chunks,
                       std::size_t width, std::int32_t near);

}  // namespace e2lab
