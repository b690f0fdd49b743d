#pragma once

#include "src/puzzle/puzzle.hpp"
#include "src/variant/operator.hpp"

namespace e2lab {

const std::vector<const OperatorInfo*>& operators_of(Axis axis);

/// A choice on each of the five axes: all that defines an algorithm.
class Recipe {
 public:
  /// The first operator of each axis, with its defaults.
  Recipe();
  /// Reads back what `text` wrote.
  explicit Recipe(std::string_view text);

  const Choice& operator[](Axis axis) const { return choices_[static_cast<std::size_t>(axis)]; }
  /// `key` is an axis ("accept"), one of its parameters ("accept.t0"), or a parameter that only
  /// one of the chosen operators has ("t0").
  void set(std::string_view key, std::string_view value);

  [[nodiscard]] bool loops() const { return !(*this)[Axis::destroy].is("none"); }
  /// Whether a run depends on its iterations or seconds.
  [[nodiscard]] bool uses_budget() const;
  /// A guided beam that chooses its own width to end on time.
  [[nodiscard]] bool paced() const;
  /// Whether the start builds on a given board or frame.
  [[nodiscard]] bool takes_board() const;
  /// "start=greedy; destroy=random(k=12); ...".
  [[nodiscard]] std::string text() const;
  /// Refuses values that make no sense on this board.
  void require_fit(Grid grid) const;

  bool operator==(const Recipe&) const = default;

 private:
  std::array<Choice, 5> choices_;
};

}  // namespace e2lab
