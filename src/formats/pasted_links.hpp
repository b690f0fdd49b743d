#pragma once

#include <string>
#include <vector>

#include "src/formats/document.hpp"

// Finding viewer links in text that a mail program, a chat or a forum has had its way with.

namespace e2lab {

bool holds_a_link(std::string_view text);

struct PastedLink {
  int line;
  /// Whole and plain: in one piece, not encoded, and not in capitals.
  std::string text;
};

/// The words that have `board_edges`. A label that only shows a link's beginning is left out.
std::vector<PastedLink> pasted_links(std::string_view text, const ReadOptions& options);

std::string percent_decoded(std::string_view text);

}  // namespace e2lab
