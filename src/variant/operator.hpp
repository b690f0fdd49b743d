#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace e2lab {

enum class Axis : std::uint8_t { start, destroy, repair, accept, restart };
inline constexpr std::array<std::string_view, 5> axis_names = {"start", "destroy", "repair",
                                                               "accept", "restart"};

struct Parameter {
  enum Kind : std::uint8_t {
    whole,
    real,
    cells,  ///< a whole number, at most the board's cells
    rows,   ///< likewise its rows
    word,   ///< an index into `words`
  };
  std::string_view name;
  Kind kind;
  double fallback;
  double least;
  double most;
  std::vector<std::string> words;
};

/// What an operator tells the registry about itself.
struct OperatorInfo {
  std::string_view name;
  std::string_view about;
  std::vector<Parameter> parameters;
};

/// An operator with a value for each of its parameters.
struct Choice {
  const OperatorInfo* info = nullptr;
  std::vector<double> values;

  [[nodiscard]] bool is(std::string_view name) const { return info->name == name; }
  [[nodiscard]] double real(std::string_view parameter) const;
  [[nodiscard]] int whole(std::string_view parameter) const {
    return static_cast<int>(real(parameter));
  }
  [[nodiscard]] const std::string& word(std::string_view parameter) const;
  /// Refuses an unknown parameter, and a value outside its range.
  void set(std::string_view parameter, std::string_view value);
  /// "kick(patience=400, k=24)", which `parse_choice` reads back.
  [[nodiscard]] std::string text() const;

  bool operator==(const Choice&) const = default;
};

/// Reads "name", "name(1, 2)" or "name(b=2)". Parameters that are left out take their defaults.
Choice parse_choice(std::string_view text, std::string_view axis,
                    const std::vector<const OperatorInfo*>& operators);

/// An axis is a `std::variant` of operators, each with a static `info()` and a constructor that
/// takes its `Choice`. These two are all the wiring that it needs.
template <class AxisVariant>
std::vector<const OperatorInfo*> infos_of() {
  return []<std::size_t... I>(std::index_sequence<I...>) {
    return std::vector<const OperatorInfo*>{&std::variant_alternative_t<I, AxisVariant>::info()...};
  }
  (std::make_index_sequence<std::variant_size_v<AxisVariant>>());
}

template <class AxisVariant, std::size_t I = 0, class... Args>
AxisVariant make_operator(const Choice& choice, const Args&... args) {
  using Operator = std::variant_alternative_t<I, AxisVariant>;
  if constexpr (I + 1 < std::variant_size_v<AxisVariant>) {
    if (choice.info != &Operator::info()) return make_operator<AxisVariant, I + 1>(choice, args...);
  }
  if constexpr (std::is_constructible_v<Operator, const Choice&, const Args&...>) {
    return AxisVariant(std::in_place_index<I>, choice, args...);
  } else if constexpr (std::is_constructible_v<Operator, const Choice&>) {
    return AxisVariant(std::in_place_index<I>, choice);
  } else {
    return AxisVariant(std::in_place_index<I>);
  }
}

}  // namespace e2lab
