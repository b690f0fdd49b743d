#include "batch/record/record.hpp"

#include <algorithm>
#include <bit>

#include "src/util/error.hpp"
#include "src/util/random.hpp"
#include "src/util/text.hpp"

namespace e2lab {

namespace {

template <class Value>
std::uint64_t with_value(std::uint64_t hash, const Value& value) {
  if constexpr (std::is_floating_point_v<Value>) {
    return combine(hash, std::bit_cast<std::uint64_t>(value));
  } else if constexpr (std::is_integral_v<Value>) {
    return kernels::scramble(hash + kernels::scramble_step) ^ static_cast<std::uint64_t>(value);
  } else if constexpr (std::ranges::range<Value>) {
    for (const auto& item : value) hash = with_value(hash, item);
    return combine(hash, value.size());
  } else {
    const auto add = [&](const auto& column) {
      if (column.options.repeats) hash = with_value(hash, column.of(value));
    };
    for_each_of(columns_of<Value>, add);
    if constexpr (std::is_same_v<Value, Record>) for_each_of(record_lists, add);
    return hash;
  }
}

}  // namespace

std::string Record::describe() const {
  return fmt::format("variant '{}'{}, puzzle '{}', {} rules, seed {}{}", variant,
                     revision == 1 ? "" : fmt::format(" (revision {})", revision), puzzle, rules,
                     seed, frame < 0 ? "" : fmt::format(", frame {}", frame));
}

std::uint64_t Record::outcome() const { return with_value(0, *this); }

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
