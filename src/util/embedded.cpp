#include "src/util/embedded.hpp"

#include <stdexcept>
#include <string>

namespace e2lab {

std::string_view embedded_text(std::string_view path) {
  for (const auto& file : embedded_files()) {
    if (file.path == path) return file.text;
  }
  throw std::logic_error("not embedded: " + std::string(path));
}

}  // namespace e2lab
