#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "batch/record/catalog.hpp"
#include "batch/record/run_space.hpp"
#include "src/formats/source.hpp"
#include "src/recipe/recipe.hpp"

namespace e2lab {

inline constexpr std::uint64_t default_iterations = 100'000;
inline constexpr std::int64_t max_iterations = 1'000'000'000'000'000;
inline constexpr double max_seconds = 1e7;

/// `over`, with what it leaves unset taken from `under`. Iterations and seconds count as one.
Budget overlay(Budget over, const Budget& under);

/// A key of `Recipe::set`, and its value.
using Setting = std::pair<std::string, std::string>;

/// A named recipe: a parent, one change and a sentence.
struct Variant {
  std::string name;
  std::string parent;
  std::string change;
  std::string about;
  std::string family;
  Recipe recipe;
  Budget budget;
  int frame_limit = max_frames;
  std::string board;                 ///< a user's start board: a path or a link
  std::optional<Source> board_text;  ///< if it has been read, as a pipe can be only once
  std::string place;                 ///< where it is defined, for messages
  /// Its name ends in a hash of its start board, as no study gives it one of its own.
  bool named_by_board = false;
  std::string kind = row_kind::run.name;
  std::string sweep;  ///< as in `VariantEntry`
  std::string swept;

  /// A child whose family is the axis that changed.
  [[nodiscard]] Variant child(std::string child_name, const std::vector<Setting>& settings) const;
  /// Appends settings to its name, as in "warm/t0=0.2/t1=0.1".
  void name_after(const std::vector<Setting>& settings);
  /// Starts from that board, with the `board` operator unless the start takes one already.
  void start_from(std::string path);
  [[nodiscard]] VariantEntry entry() const;
};

/// The width of a recipe's guided beam, and each other parameter of it that is not at its default.
std::vector<Setting> beam_settings(const Recipe& recipe);

/// Refuses an unknown name, with the choices.
const Variant& variant_named(const std::vector<Variant>& variants, std::string_view name);

}  // namespace e2lab
