#pragma once

#include "kernels/beam_step.hpp"
#include "kernels/lists.hpp"

// The first part of the guided beam's step: list the placements that states can take.

namespace e2lab::kernels {

static inline std::uint32_t* plain_append_available(const BeamStep& step, const BeamPass& pass,
                                                    const std::uint32_t* available, ListSpan list,
                                                    std::uint32_t facing, std::uint32_t parent,
                                                    std::uint32_t* out) {
  const std::uint32_t codes = step.few_pieces ? 1023 : code_mask;
  for (std::uint32_t i = 0; i < list.count; ++i) {
    const std::uint32_t code = pass.entries[list.first + i] >> child_code_shift & codes;
    const std::uint32_t bit = step.candidates[code].piece_bit;
    std::uint32_t wanted = available[bit / 32] >> (bit % 32) & 1U;
    const std::uint8_t* colour = step.candidates[code].colour;
    if ((pass.unlike & first_colour) != 0) wanted &= colour[3] != (facing & first_colour) ? 1 : 0;
    if ((pass.unlike & second_colour) != 0) wanted &= colour[2] != facing >> colour_bits ? 1 : 0;
    *out = parent | code << child_code_shift;
    out += wanted;
  }
  return out;
}

/// The same by the pieces that are available, which is the quicker way when few are.
static inline std::uint32_t* append_by_piece(const BeamStep& step, const BeamPass& pass,
                                             const std::uint32_t* available, ListSpan list,
                                             std::uint32_t facing, std::uint32_t parent,
                                             std::uint32_t* out) {
  const std::uint32_t codes = step.few_pieces ? 1023 : code_mask;
  // A colour that no placement has stands for a seam that need not break.
  const std::uint32_t first = (pass.unlike & first_colour) != 0 ? facing & first_colour : no_colour;
  const std::uint32_t second =
      (pass.unlike & second_colour) != 0 ? facing >> colour_bits : no_colour;
  const std::uint32_t* entries = pass.entries + list.first;
  const auto* words = reinterpret_cast<const std::uint64_t*>(available);
  for (int word = 0; word < step.layout.tally_at / 8; ++word) {
    for (std::uint64_t bits = words[word]; bits != 0; bits &= bits - 1) {
      const std::uint16_t* span = pass.first_of_piece + 64 * word + lowest_bit(bits);
      for (std::uint32_t at = span[0], end = span[1]; at < end; ++at) {
        const std::uint32_t code = entries[at] >> child_code_shift & codes;
        const std::uint8_t* colour = step.candidates[code].colour;
        *out = parent | code << child_code_shift;
        out += static_cast<int>(colour[3] != first) & static_cast<int>(colour[2] != second);
      }
    }
  }
  return out;
}

enum class Listing : std::uint8_t { plain, by_piece, in_lanes };

template <Listing Way, std::uint32_t Unlike = 0>
static int beam_list_as(const BeamStep& step, const BeamPass& shared, const BeamLayer& layer,
                        const std::uint32_t*& parents, const std::uint32_t* end, int room,
                        std::uint32_t* children) {
  // Copies, which no store to `children` can change.
  const BeamPass pass = shared;
  const std::size_t bytes = step.layout.bytes;
  const std::uint8_t* records = layer.records;
  const std::uint16_t* facings = layer.facing;
  std::uint32_t* out = children;
  const std::uint32_t* parent = parents;
  for (const std::uint32_t* full = children + room; parent < end && out < full; ++parent) {
    const std::size_t place = *parent >> child_parent_shift;
    const auto* available = reinterpret_cast<const std::uint32_t*>(records + place * bytes);
    const std::uint32_t facing = facings[place];
    const ListSpan list = pass.lists[facing & pass.chosen_by];
    if constexpr (Way == Listing::plain) {
      out = plain_append_available(step, pass, available, list, facing, *parent, out);
    } else if constexpr (Way == Listing::by_piece) {
      out = append_by_piece(step, pass, available, list, facing, *parent, out);
    } else {
      out = append_available<Unlike>(available, pass.entries + list.first, list.count, facing,
                                     *parent, out);
    }
  }
  parents = parent;
  return static_cast<int>(out - children);
}

static int beam_list(const BeamStep& step, const BeamPass& pass, const BeamLayer& layer,
                     const std::uint32_t*& parents, const std::uint32_t* end, int room,
                     std::uint32_t* children) {
  auto* list = beam_list_as<Listing::plain>;
  // How many entries are filtered in the time that one piece takes.
  std::uint32_t entries_a_piece = 6;
  if constexpr (filters_in_lanes) {
    constexpr std::uint32_t both = first_colour | second_colour;
    if (step.few_pieces) {
      list = beam_list_as<Listing::in_lanes>;
      entries_a_piece = 48;
      if (pass.unlike == first_colour) list = beam_list_as<Listing::in_lanes, first_colour>;
      if (pass.unlike == second_colour) list = beam_list_as<Listing::in_lanes, second_colour>;
      if (pass.unlike == both) list = beam_list_as<Listing::in_lanes, both>;
    }
  }
  if (pass.first_of_piece != nullptr && step.pieces_left * entries_a_piece < pass.lists[0].count)
    list = beam_list_as<Listing::by_piece>;
  return list(step, pass, layer, parents, end, room, children);
}

}  // namespace e2lab::kernels
