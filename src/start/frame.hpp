#pragma once

#include "src/cas/frame.hpp"
#include "src/search/context.hpp"

namespace e2lab {

/// The start of CAS's baseline arm.
struct FrameStart {
  static const OperatorInfo& info() {
    static OperatorInfo info{
        .name = "frame",
        .about = "a frozen perfect frame around a row-by-row best fit",
        .traits = {Trait::builds_on_given, Trait::starts_from_frame, Trait::legal_only}};
    return info;
  }

  /// The given board's frame, or else one found from the seed.
  static Board frame(const Context& context) {
    return context.given.empty() ? FrameSearch(context.puzzle, context.stream(Axis::start)).next()
                                 : frame_of(context.puzzle, context.given);
  }

  static Opening open(const Context& context) {
    Opening opening;
    opening.board = opening.frozen = frame(context);
    fill_greedily(context, opening.board, context.puzzle.unused_pieces(opening.board), nullptr);
    return opening;
  }
};

}  // namespace e2lab
