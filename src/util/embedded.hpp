#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace e2lab {

struct EmbeddedFile {
  std::string_view path;  ///< relative to data/
  std::string_view text;
};

/// The files of data/, compiled in by cmake/Embed.cmake.
std::span<const EmbeddedFile> embedded_files();

inline std::string_view embedded_text(std::string_view path) {
  for (const auto& file : embedded_files()) {
    if (file.path == path) return file.text;
  }
  throw std::logic_error("not embedded: " + std::string(path));
}

}  // namespace e2lab
