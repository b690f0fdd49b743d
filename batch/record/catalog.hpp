#pragma once

#include <map>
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
  std::string instance;       ///< instance JSON
  std::int32_t official = 0;  ///< 1 if it has the official pieces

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
  std::string kind = row_kind::run.name;  ///< of its rows
  /// For a variant that is named after its settings: the name before them, and each as a line
  /// "key=value".
  std::string sweep;
  std::string swept;
  std::string activity;  ///< that of its kind, for the programs that read the file

  [[nodiscard]] const RowKind& traits() const { return kind_named(kind); }
  [[nodiscard]] Budget budget() const {
    return {iterations, seconds, target, stall, target_percent, target_less};
  }
  /// Nothing if this release has another revision of one of its operators, or lacks one; or if
  /// no recipe made its rows.
  [[nodiscard]] std::optional<Recipe> repeatable_recipe() const {
    if (!traits().has_recipe()) return std::nullopt;
    const std::optional<Recipe> known = Recipe::if_known(recipe);
    return known && known->revision() == revision ? known : std::nullopt;
  }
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

  /// New names, by old ones.
  using Names = std::map<std::string, std::string>;
  /// Changes them wherever they stand, in the plans too.
  void rename(const Names& of_variants, const Names& of_puzzles = {});
};

/// Finds the entries of a run in a catalog.
class CatalogIndex {
 public:
  explicit CatalogIndex(const Catalog& catalog = {});

  [[nodiscard]] bool has(const Record& record) const {
    return puzzles_.contains(record.puzzle) &&
           variants_.contains({record.variant, record.revision});
  }
  [[nodiscard]] const Puzzle& puzzle(const Record& record) const {
    return puzzles_.at(record.puzzle);
  }
  /// Its place among the catalog's.
  [[nodiscard]] std::size_t variant(const Record& record) const {
    return variants_.at({record.variant, record.revision});
  }

 private:
  std::map<std::string, Puzzle> puzzles_;
  std::map<std::pair<std::string, int>, std::size_t> variants_;
};

/// Gives `name` its new one, if it has one.
inline void rename(std::string& name, const Catalog::Names& names) {
  if (const auto found = names.find(name); found != names.end()) name = found->second;
}

// These lists are the file format. A new column goes last, and needs a new format version.

template <>
inline constexpr std::tuple columns_of<PuzzleEntry>{
    Column{"name", &PuzzleEntry::name},
    Column{"width", &PuzzleEntry::width},
    Column{"height", &PuzzleEntry::height},
    Column{"fingerprint", &PuzzleEntry::fingerprint},
    Column{"instance", &PuzzleEntry::instance},
    Column{"official", &PuzzleEntry::official, {.since = 4}}};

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
    Column{"swept", &VariantEntry::swept, {.since = 3}},
    Column{"activity", &VariantEntry::activity, {.since = 4}}};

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
