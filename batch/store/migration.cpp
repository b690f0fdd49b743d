#include "batch/store/migration.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "src/formats/official.hpp"

namespace e2lab {
namespace {

/// The guided beam had an exact finish. A recipe that used it keeps its words, and is not
/// repeatable.
void drop_unused_finish(std::string& recipe) {
  constexpr std::string_view unused = " finish=0, effort=";
  if (const std::size_t at = recipe.find(unused); at != std::string::npos)
    recipe.erase(at, recipe.find(',', at + unused.size()) + 1 - at);
}

/// Gives a guided start more settings, after its own. Other recipes stay as they are.
void add_to_guided(std::string& recipe, std::string_view settings) {
  if (const std::size_t start = recipe.find("start=guided("); start != std::string::npos)
    recipe.insert(std::min(recipe.find(')', start), recipe.size()), settings);
}

/// The guided beam had neither foresight nor prices, and at first no shake.
void add_missing_settings(std::string& recipe) {
  if (recipe.find("prices=") != std::string::npos) return;
  if (recipe.find("shake=") == std::string::npos) add_to_guided(recipe, ", shake=0");
  add_to_guided(recipe, ", foresight=0, prices=none");
}

std::string as_json_text(const std::string& name) {
  return nlohmann::json(name).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// Whether a grid or a hunt planned it: `run` and `solve` stored no plan.
bool is_planned(const VariantEntry& variant, const Catalog& catalog) {
  return std::ranges::any_of(catalog.launches, [&](const Launch& launch) {
    return launch.plan.find(as_json_text(variant.name)) != std::string::npos;
  });
}

const RowKind& kind_of_rows(const VariantEntry& variant, const Catalog& catalog) {
  if (variant.name.starts_with("solve/attempt=") && !is_planned(variant, catalog))
    return row_kind::attempt;
  return variant.about == "the rounds of a hunt" ? row_kind::round : row_kind::run;
}

void find_swept_settings(VariantEntry& variant) {
  std::string_view name = variant.name;
  for (std::size_t slash = name.rfind('/');
       slash != std::string_view::npos && name.find('=', slash) != std::string_view::npos;
       slash = name.rfind('/')) {
    variant.swept.insert(0, std::string(name.substr(slash + 1)) + '\n');
    variant.sweep = name = name.substr(0, slash);
  }
}

/// The name under which the same command stores its rows now.
std::string current_name(const VariantEntry& variant, const Catalog& catalog) {
  // Release 1.0 named the rows of every shell "cas".
  for (const char* shell : {"mip", "guided"}) {
    if (variant.name == "cas" &&
        variant.recipe.find(std::string("shell=") + shell) != std::string::npos)
      return std::string("cas-") + shell;
  }
  return variant.traits().competes() && !variant.board.empty() && !is_planned(variant, catalog)
             ? name_with_board(variant)
             : variant.name;
}

}  // namespace

void Migration::upgrade(Catalog& catalog, int version) {
  version_ = version;
  if (version < 3) upgrade_to_version_3(catalog);
  if (version >= 4) return;
  // The guided beam had no polish.
  for (VariantEntry& variant : catalog.variants) add_to_guided(variant.recipe, ", polish=0");
  for (PuzzleEntry& entry : catalog.puzzles)
    entry.official = is_official(puzzles_[entry.name] = entry.puzzle()) ? 1 : 0;
}

void Migration::upgrade_to_version_3(Catalog& catalog) {
  Catalog::Names names;
  for (VariantEntry& variant : catalog.variants) {
    drop_unused_finish(variant.recipe);
    add_missing_settings(variant.recipe);
    variant.kind = kind_of_rows(variant, catalog).name;
    if (variant.traits().competes()) find_swept_settings(variant);
    const std::string name = current_name(variant, catalog);
    VariantEntry& now = by_old_name_[{variant.name, variant.revision}] = variant;
    if (name.size() <= max_name_bytes &&
        std::ranges::count(catalog.variants, name, &VariantEntry::name) == 0)
      now.name = names[variant.name] = name;
  }
  catalog.rename(names);
}

void Migration::upgrade(Record& record) const {
  if (version_ == format_version) return;
  if (const auto old = by_old_name_.find({record.variant, record.revision});
      old != by_old_name_.end()) {
    record.variant = old->second.name;
    record.kind = old->second.kind;
    record.cpu_seconds = record.traits().has_yield ? record.seconds : NAN;
  }
  record.changed = record.near_copy = missing;
  // The reader refuses a row that is at fault.
  if (const auto found = puzzles_.find(record.puzzle); !record.origin.empty() &&
                                                       found != puzzles_.end() &&
                                                       fault_of(record, found->second).empty()) {
    const Puzzle& puzzle = found->second;
    // The board that it came from is at hand only if it was given whole, or came back.
    for (const Board* start : {&record.given, &record.board}) {
      if (board_id(puzzle, *start) == record.origin)
        record.compare_with_starts(puzzle.grid, puzzle.edges(record.board), puzzle.edges(*start));
    }
  }
  // An imported score counted as reached at the end of its run, which nobody measured.
  if (!record.traits().is_ours && !record.events.empty()) record.events.back().seconds = NAN;
  record.seal();
}

}  // namespace e2lab
