#include "batch/record.hpp"

#include <algorithm>

#include "src/formats/json.hpp"
#include "src/util/error.hpp"
#include "src/util/random.hpp"
#include "src/util/text.hpp"

namespace e2lab {

std::string Record::describe() const {
  return fmt::format("variant '{}', puzzle '{}', {} rules, seed {}{}", variant, puzzle, rules, seed,
                     frame < 0 ? "" : fmt::format(", frame {}", frame));
}

std::uint64_t Record::outcome() const {
  std::uint64_t hash = combine(combine(board_hash(board), board_hash(given)), iterations);
  for (const Event& event : events) hash = combine(combine(hash, event.iteration), event.score);
  return combine(hash, restarts);
}

void require_storable_name(std::string_view kind, std::string_view name) {
  if (name.empty() || name.size() > max_name_bytes) {
    refuse("the {} name '{}' must have 1 to {} bytes", kind, excerpt(name), max_name_bytes);
  }
  if (std::ranges::any_of(name,
                          [](unsigned char letter) { return letter < ' ' || letter == 127; })) {
    refuse("the {} name '{}' holds a control character", kind, excerpt(name));
  }
}

}  // namespace e2lab
