#pragma once

#include <map>

#include "src/formats/document.hpp"

namespace e2lab {

bool holds_a_link(std::string_view text);

struct PastedLink {
  /// Refuses a second value for one key.
  void add(const std::string& key, std::string_view value);
  /// Empty if it gives no size.
  [[nodiscard]] Grid grid() const;

  int line = 0;
  /// Those that mean something here, each in one piece.
  std::map<std::string, std::string> parameters;
};

/// Those in text that a mail program, a chat or a forum has had its way with. A Markdown
/// label that only shows a link's beginning is left out.
std::vector<PastedLink> pasted_links(std::string_view text, const ReadOptions& options);

std::string percent_decoded(std::string_view text);

/// Text that holds one viewer link, or just its parameters.
Document read_link(std::string_view text, const ReadOptions& options);

/// Both viewers have just the official motifs, and draw any further colour wrongly.
inline bool has_link(const Puzzle& puzzle) { return puzzle.colours() <= 22; }

enum class Viewer : std::uint8_t { eternity2_dev, bucas };

/// The pins that `board` holds become hints.
std::string viewer_link(const Puzzle& puzzle, const Board& board,
                        Viewer viewer = Viewer::eternity2_dev);

}  // namespace e2lab
