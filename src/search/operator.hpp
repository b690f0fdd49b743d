#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "src/puzzle/puzzle.hpp"

namespace e2lab {

/// The five decisions that make an algorithm. An operator is one way to make one of them.
enum class Axis : std::uint8_t { start, destroy, repair, accept, restart };
inline constexpr std::array all_axes = {Axis::start, Axis::destroy, Axis::repair, Axis::accept,
                                        Axis::restart};
inline constexpr std::array<std::string_view, 5> axis_names = {"start", "destroy", "repair",
                                                               "accept", "restart"};
constexpr std::size_t index_of(Axis axis) { return static_cast<std::size_t>(axis); }
constexpr std::string_view name_of(Axis axis) { return axis_names[index_of(axis)]; }

/// The parameters that any formula may use. One setting gives them to every operator that has them.
inline constexpr std::array<std::string_view, 3> constant_names = {"a", "b", "c"};

inline bool is_constant(std::string_view name) {
  return std::ranges::count(constant_names, name) > 0;
}

struct Parameter {
  enum Kind : std::uint8_t {
    whole,
    real,
    cells,     ///< a whole number, at most the board's cells; or a formula of any `words`
    rows,      ///< likewise its rows
    columns,   ///< and its columns
    word,      ///< an index into `words`
    formula,   ///< of the inputs that `words` names
    token,     ///< letters, digits and colons, which the operator reads itself
    constant,  ///< a number that counts only if the formula uses it
    pool,      ///< a list of the operator's `members`
  };
  /// What the value 0 stands for.
  enum class Zero : std::uint8_t { itself, follows_budget, follows_seconds };

  std::string_view name;
  std::string_view about;
  Kind kind;
  double fallback;
  double least;
  double most;
  std::vector<std::string> words;
  Zero zero = Zero::itself;
  std::string_view fallback_text;  ///< for a formula, a token or a pool

  /// Whether it is a number that may be given as a formula.
  [[nodiscard]] bool takes_formula() const { return kind == cells && !words.empty(); }
  /// What of a board limits it: "cells", "rows", "columns" or nothing.
  [[nodiscard]] std::string_view within() const {
    return kind == cells ? "cells" : kind == rows ? "rows" : kind == columns ? "columns" : "";
  }
};

/// What the rest of the program may ask about an operator, in place of its name.
enum class Trait : std::uint8_t {
  builds_on_given,
  needs_given,
  starts_from_frame,
  legal_only,
  uses_threads,
  skips_loop,
  cools,
};
inline constexpr std::array<std::string_view, 7> trait_phrases = {
    "builds on a given board or frame",
    "needs one",
    "starts from a perfect frame",
    "makes legal boards only",
    "uses idle cores",
    "skips the repair loop",
    "changes over the run"};

inline constexpr std::size_t max_pool_size = 16;

struct Choice;
struct RunSpec;

/// What an operator tells the registry about itself.
struct OperatorInfo {
  std::string_view name;
  std::string_view about;
  std::vector<Parameter> parameters;
  std::vector<Trait> traits;
  /// Rises whenever a seed would give another board.
  int revision = 1;
  /// Further revisions, which concern only some values of its parameters.
  int (*partial_revisions)(const Choice&) = nullptr;

  /// The operators that its pool may hold.
  std::vector<const OperatorInfo*> members;

  /// Refuses values that are each in range, but make no sense together, or on that board.
  void (*check)(const Choice&, Grid) = nullptr;
  /// About how many bytes it takes, if that can be many. One that can adapt stays within `limit`.
  std::size_t (*memory)(const Choice&, const RunSpec&, std::size_t limit) = nullptr;
  /// Cuts the work down for a short trial, and returns how many times more the whole is.
  double (*shorten)(Choice&) = nullptr;

  /// For a named formula: the operator that runs it, and the text, which may use its parameters.
  const OperatorInfo* runs_as = nullptr;
  std::string_view formula;

  [[nodiscard]] bool has(Trait trait) const { return std::ranges::count(traits, trait) > 0; }
};

/// An operator with a value for each of its parameters.
struct Choice {
  const OperatorInfo* info = nullptr;
  std::vector<double> values;
  std::uint32_t given = 0;  ///< a bit for each parameter that was set, even if to its default
  std::string literal;      ///< its formula or token; an operator has one at most
  std::vector<Choice> pool;
  std::string size_formula;  ///< its number of cells, if that is given as a formula

  /// With every parameter at its default.
  static Choice of(const OperatorInfo& info);

  [[nodiscard]] double real(std::string_view parameter) const;
  [[nodiscard]] int whole(std::string_view parameter) const {
    return static_cast<int>(real(parameter));
  }
  [[nodiscard]] const std::string& word(std::string_view parameter) const;
  [[nodiscard]] bool is_given(std::string_view parameter) const;
  /// Any parameter's value, as `set` takes it.
  [[nodiscard]] std::string spelled(const Parameter& parameter) const;
  [[nodiscard]] int revision() const {
    return info->revision +
           (info->partial_revisions != nullptr ? info->partial_revisions(*this) : 0);
  }
  /// Whether a formula that it was given has that word in it.
  [[nodiscard]] bool mentions(std::string_view word) const;
  /// Whether what it does depends on how far the run has come.
  [[nodiscard]] bool follows_progress() const;
  /// Whether a parameter that gives 0 this meaning is 0.
  [[nodiscard]] bool leaves(Parameter::Zero meaning) const;
  /// Refuses an unknown parameter, and a value outside its range.
  void set(std::string_view parameter, std::string_view value);
  /// Lowers a parameter to at most `most`, and returns by what factor.
  double cap(std::string_view parameter, double most);
  /// "kick(patience=400, k=24)", which `parse_choice` reads back.
  [[nodiscard]] std::string text() const;
  /// Refuses values that make no sense on this board.
  void require_fit(Grid grid) const;

  /// Blanks in a formula, and constants that it does not use, make no difference.
  bool operator==(const Choice& other) const;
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
    if (choice.info != &Operator::info() && choice.info->runs_as != &Operator::info())
      return make_operator<AxisVariant, I + 1>(choice, args...);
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
