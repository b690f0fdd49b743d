#pragma once

#include <algorithm>

#include "batch/report/page.hpp"
#include "src/util/text.hpp"

// What the formats of a page share.

namespace e2lab {

/// A user's text must not break a line, nor steer a terminal.
inline std::string one_line(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char letter) { return letter < ' ' || letter == 127; }, ' ');
  return text;
}

inline std::size_t letters_in(std::string_view text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; });
}

inline std::string wrapped(const std::string& text, std::size_t line_width = 100) {
  std::string lines;
  std::size_t used = 0;
  for (const std::string_view word : split(text, " ")) {
    const bool fits = used + word.size() < line_width;
    if (used > 0) lines += fits ? ' ' : '\n';
    used = (fits ? used + 1 : 0) + word.size();
    lines += word;
  }
  return lines;
}

/// The pixels that the longest of these labels needs in a chart's file.
inline int room_for(const std::vector<std::string>& labels) {
  std::size_t most = 0;
  for (const std::string& label : labels) most = std::max(most, letters_in(label));
  return 7 * static_cast<int>(most) + 20;
}

/// Gives each block to the case that takes it, if there is one, and puts a line break between the
/// results.
template <class... Cases>
std::string rendered(const Page& page, const Cases&... cases) {
  struct ByType : Cases... {
    using Cases::operator()...;
  };
  const ByType render{cases...};
  std::vector<std::string> blocks;
  for (const Block& block : page) {
    std::visit(
        [&](const auto& own) {
          if constexpr (std::is_invocable_v<ByType, decltype(own)>) blocks.push_back(render(own));
        },
        block);
  }
  std::erase(blocks, "");
  return join(blocks, "\n");
}

}  // namespace e2lab
