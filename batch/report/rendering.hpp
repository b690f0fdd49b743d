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
