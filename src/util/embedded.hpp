#pragma once

#include <span>
#include <string_view>

namespace e2lab {

struct EmbeddedFile {
  std::string_view path;  ///< relative to data/
  std::string_view text;
};

/// The files of data/, compiled in by cmake/Embed.cmake.
std::span<const EmbeddedFile> embedded_files();

std::string_view embedded_text(std::string_view path);

}  // namespace e2lab
