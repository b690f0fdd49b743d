#pragma once

#include <string>
#include <vector>

#include "batch/record/record.hpp"
#include "src/puzzle/puzzle.hpp"
#include "src/recipe/recipe.hpp"
#include "src/search/run_spec.hpp"

namespace e2lab {

struct PuzzleEntry {
  std::string name;
  std::int32_t width = 0;
  std::int32_t height = 0;
  std::uint64_t fingerprint = 0;
  std::string instance;  ///< instance JSON

  static PuzzleEntry of(const Puzzle& puzzle);
  [[nodiscard]] Puzzle puzzle() const;
};

struct VariantEntry {
  std::string name;
  std::string parent;
  std::string change;
  std::string about;
  std::string family;
  std::string recipe;
  std::string board;  ///< a hash of the user's start board, if any
  std::uint64_t iterations = 0;
  double seconds = 0;
  std::int32_t target = 0;
  std::uint64_t stall = 0;
  std::int32_t revision = 1;  ///< a name has an entry for each of its revisions

  double target_percent = 0;
  std::int32_t target_less = 0;
  std::string kind = row_kind::run;  ///< of its rows
  /// For a variant that is named after its settings: the name before them, and each as a line
  /// "key=value".
  std::string sweep;
  std::string swept;

  [[nodiscard]] Budget budget() const {
    return {iterations, seconds, target, stall, target_percent, target_less};
  }
  /// Nothing if this release has another revision of one of its operators, or lacks one; or if
  /// no recipe made its rows.
  [[nodiscard]] std::optional<Recipe> repeatable_recipe() const {
    if (!row_kind::has_recipe(kind)) return std::nullopt;
    const std::optional<Recipe> known = Recipe::if_known(recipe);
    return known && known->revision() == revision ? known : std::nullopt;
  }
  /// How its definition differs from that of `other`, which is in `theirs`; empty if it does not.
  [[nodiscard]] std::string difference(const VariantEntry& other,
                                       std::string_view theirs = "") const;
};

/// The name under which `run` and `solve` store a variant that begins from the user's board.
inline std::string name_with_board(const VariantEntry& variant) {
  return variant.name + "/board=" + variant.board.substr(0, 8);
}

/// One command that added runs.
struct Launch {
  std::string time;
  std::string version;
  std::string engine_signature;
  std::string cpu;
  std::string isa;
  std::int32_t threads = 0;
  std::string command;
  std::string plan;  ///< its space as JSON, or empty

  bool operator==(const Launch&) const = default;
};

/// What a results file says about its runs.
struct Catalog {
  std::vector<PuzzleEntry> puzzles;
  std::vector<VariantEntry> variants;
  std::vector<Launch> launches;

  /// Adds what is new. Refuses anything that would put unlike runs under one name and revision,
  /// with a message in which this catalog is "it", and the other one is `theirs`.
  /// Returns whether anything was new.
  bool absorb(const Catalog& other, std::string_view theirs = "this command");
};

// These lists are the file format. A new column goes last, and needs a new format version.

template <>
inline constexpr std::tuple columns_of<PuzzleEntry>{
    Column{"name", &PuzzleEntry::name}, Column{"width", &PuzzleEntry::width},
    Column{"height", &PuzzleEntry::height}, Column{"fingerprint", &PuzzleEntry::fingerprint},
    Column{"instance", &PuzzleEntry::instance}};

template <>
inline constexpr std::tuple columns_of<VariantEntry>{
    Column{"name", &VariantEntry::name},
    Column{"parent", &VariantEntry::parent},
    Column{"change", &VariantEntry::change},
    Column{"about", &VariantEntry::about},
    Column{"family", &VariantEntry::family},
    Column{"recipe", &VariantEntry::recipe},
    Column{"board", &VariantEntry::board},
    Column{"iterations", &VariantEntry::iterations},
    Column{"seconds", &VariantEntry::seconds},
    Column{"target", &VariantEntry::target},
    Column{"stall", &VariantEntry::stall},
    Column{"revision", &VariantEntry::revision, {.since = 2}},
    Column{"target_percent", &VariantEntry::target_percent, {.since = 2}},
    Column{"target_less", &VariantEntry::target_less, {.since = 2}},
    Column{"kind", &VariantEntry::kind, {.since = 3}},
    Column{"sweep", &VariantEntry::sweep, {.since = 3}},
    Column{"swept", &VariantEntry::swept, {.since = 3}}};

template <>
inline constexpr std::tuple columns_of<Launch>{
    Column{"time", &Launch::time},
    Column{"version", &Launch::version},
    Column{"engine_signature", &Launch::engine_signature},
    Column{"cpu", &Launch::cpu},
    Column{"isa", &Launch::isa},
    Column{"threads", &Launch::threads},
    Column{"command", &Launch::command},
    Column{"plan", &Launch::plan}};

template <>
inline constexpr std::tuple columns_of<Catalog>{Column{"puzzles", &Catalog::puzzles},
                                                Column{"variants", &Catalog::variants},
                                                Column{"provenance", &Catalog::launches}};

}  // namespace e2lab
