#pragma once

#include "kernels/planes.hpp"

// What the kernel of the search for perfect fills reads and writes. That search goes line by line,
// so at most two of a cell's seams differ from state to state: the near one, with the cell before
// it, and the far one, with the line before.

namespace e2lab::kernels {

/// Some states of one depth. A record is a bit for each piece that is not on offer, and then, for
/// each place in a line, the colour that faces the next line.
struct PerfectLayer {
  std::uint16_t* facing;  ///< the next cell's list: near colour * colours + far colour
  std::uint8_t* records;
  std::uint32_t* origins;  ///< the parent's place << `code_bits`, plus the code
};

struct PerfectCandidate {
  std::uint16_t carried;  ///< its part of the next cell's `facing`
  std::uint8_t stored;    ///< its colour toward the next line
};

struct PerfectStep {
  std::size_t record_bytes;  ///< a multiple of 32
  bool few_pieces;           ///< at most 256
  const ListSpan* lists;
  const std::uint32_t* entries;
  const PerfectCandidate* candidates;  ///< by code
  const std::uint8_t* taking;          ///< by piece: what placing it adds to a record's words
  int store_at;
  int next_far_at;

  // A state is dropped at once unless these allow it. They look at the first 64 pieces alone.

  const std::uint64_t* next_fits;  ///< by `facing`: the pieces in that list
  std::uint64_t unseen;            ///< all ones if there are more pieces, which might fit
  std::uint64_t required;          ///< the pieces that must be placed by now
};

}  // namespace e2lab::kernels
