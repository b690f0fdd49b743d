#include "batch/store/migration.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace e2lab {
namespace {

/// The guided beam had an exact finish. A recipe that used it keeps its words, and is not
/// repeatable.
void drop_unused_finish(std::string& recipe) {
  constexpr std::string_view unused = " finish=0, effort=";
  if (const std::size_t at = recipe.find(unused); at != std::string::npos)
    recipe.erase(at, recipe.find(',', at + unused.size()) + 1 - at);
}

/// The guided beam had neither foresight nor prices.
void add_missing_settings(std::string& recipe) {
  const std::size_t start = recipe.find("start=guided(");
  if (start == std::string::npos || recipe.find("prices=") != std::string::npos) return;
  const std::size_t end = std::min(recipe.find(')', start), recipe.size());
  recipe.insert(end, std::string(recipe.find("shake=") < end ? "" : ", shake=0") +
                         ", foresight=0, prices=none");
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

const char* kind_of_rows(const VariantEntry& variant, const Catalog& catalog) {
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
  return variant.kind == row_kind::run && !variant.board.empty() && !is_planned(variant, catalog)
             ? name_with_board(variant)
             : variant.name;
}

}  // namespace

void Migration::upgrade(Catalog& catalog) {
  for (VariantEntry& variant : catalog.variants) {
    const std::string old_name = variant.name;
    drop_unused_finish(variant.recipe);
    add_missing_settings(variant.recipe);
    variant.kind = kind_of_rows(variant, catalog);
    if (variant.kind == row_kind::run) find_swept_settings(variant);
    const std::string name = current_name(variant, catalog);
    if (name != old_name && name.size() <= max_name_bytes &&
        std::ranges::count(catalog.variants, name, &VariantEntry::name) == 0) {
      variant.name = name;
      for (Launch& launch : catalog.launches) {
        const std::size_t at =
            launch.plan.find(as_json_text(old_name), launch.plan.find("\"variants\":"));
        if (at != std::string::npos)
          launch.plan.replace(at, as_json_text(old_name).size(), as_json_text(name));
      }
    }
    by_old_name_[{old_name, variant.revision}] = variant;
  }
}

void Migration::upgrade(Record& record) const {
  if (by_old_name_.empty()) return;
  const auto found = by_old_name_.find({record.variant, record.revision});
  if (found == by_old_name_.end()) return;
  record.variant = found->second.name;
  record.kind = found->second.kind;
  record.cpu_seconds = record.kind == row_kind::round ? record.seconds : NAN;
  record.seal();
}

std::string upgraded_round_heading(std::string heading) {
  // Release 1.1 began it with its own number, and laid the search out as format version 3 does.
  constexpr std::string_view release = "1.1.0";
  if (heading.starts_with(release)) heading.replace(0, release.size(), "3");
  drop_unused_finish(heading);
  add_missing_settings(heading);
  return heading;
}

}  // namespace e2lab
