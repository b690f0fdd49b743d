#pragma once

#include <algorithm>

#include "kernels/beam_step.hpp"

namespace e2lab {

/// How much a state has to hold.
struct RecordContents {
  int pieces;
  int colours;      ///< with grey
  int classes;      ///< of a message
  int most_unused;  ///< sides of one colour
  int open_bits;    ///< for the open sides of one colour
  int frontier;     ///< colours that face cells to come
};

/// The one place that works out a record's size.
inline kernels::RecordLayout record_layout(const RecordContents& contents) {
  const auto rounded = [](int bytes, int unit) { return (bytes + unit - 1) / unit * unit; };
  kernels::RecordLayout layout{
      .colours = contents.colours, .classes = contents.classes, .open_bits = contents.open_bits};
  layout.wide_tally = (contents.most_unused + 1) << contents.open_bits > 0xFFFF;
  layout.tally_at = std::max(32, rounded(contents.pieces, 64) / 8);
  layout.frontier_at = layout.tally_at + contents.colours * (layout.wide_tally ? 4 : 2);
  layout.worth_at = rounded(layout.frontier_at + contents.frontier, 4);
  layout.messages_at = layout.worth_at + 4;
  layout.counted_bytes = rounded(layout.frontier_at, 32);
  layout.inherited_bytes = rounded(layout.worth_at, 32);
  layout.bytes = rounded(layout.messages_at + kernels::most_kept_messages * contents.classes, 16);
  return layout;
}

}  // namespace e2lab
