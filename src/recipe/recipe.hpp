#pragma once

#include <optional>
#include <span>

#include "src/search/operator.hpp"

namespace e2lab {

/// The registry: every operator of an axis. The first is the default.
const std::vector<const OperatorInfo*>& operators_of(Axis axis);

/// A choice on each of the five axes: all that defines an algorithm.
class Recipe {
 public:
  /// The first operator of each axis, with its defaults.
  Recipe();
  /// Reads back what `text` wrote.
  explicit Recipe(std::string_view text);
  /// The same, but nothing if it names an operator or a parameter that this release lacks.
  static std::optional<Recipe> if_known(std::string_view text);

  const Choice& operator[](Axis axis) const { return choices_[index_of(axis)]; }
  Choice& operator[](Axis axis) { return choices_[index_of(axis)]; }
  /// `key` is an axis ("accept"), one of its parameters ("accept.t0"), or a parameter that only
  /// one of the chosen operators has ("t0"), or else only one member of a pool. A constant of
  /// formulas is set wherever it is.
  void set(std::string_view key, std::string_view value);

  /// The choices that a run uses: without a loop, the last three play no part.
  [[nodiscard]] std::span<const Choice> used() const {
    return std::span(choices_).first(loops() ? choices_.size() : 2);
  }
  [[nodiscard]] bool has(Trait trait) const;
  [[nodiscard]] bool loops() const { return !(*this)[Axis::destroy].info->has(Trait::skips_loop); }
  /// The same start, with no loop after it.
  [[nodiscard]] Recipe start_alone() const;
  /// Whether a run depends on its iterations or seconds.
  [[nodiscard]] bool uses_budget() const;
  /// Whether the start fits its own work to the run's seconds, and so needs them.
  [[nodiscard]] bool paced() const;
  /// 1, plus one for each time that an operator in use has been revised.
  [[nodiscard]] int revision() const;
  /// About how many bytes a run takes for its beams. It never takes more than `limit`.
  [[nodiscard]] std::size_t memory(const RunSpec& spec, std::size_t limit) const;
  /// "start=greedy; destroy=random(k=12); ...".
  [[nodiscard]] std::string text() const;
  /// Refuses values that make no sense on this board.
  void require_fit(Grid grid) const;

  /// Whether the two are one algorithm.
  bool operator==(const Recipe& other) const { return std::ranges::equal(used(), other.used()); }

 private:
  std::array<Choice, 5> choices_;
};

/// Whether two stored recipes are one algorithm, whichever release spelled them.
bool same_meaning(std::string_view one, std::string_view other);

}  // namespace e2lab
