#include "batch/plan/study_tables.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "src/util/text.hpp"

namespace e2lab {
namespace {

constexpr std::size_t longest_lineage = 100;

/// A pool may be a list of texts.
std::string spelled_setting(const TomlValue& value) {
  if (!value.key().ends_with("pool")) return value.spelled();
  std::vector<std::string> members;
  for (const TomlValue& member : value.items()) members.push_back(member.text());
  return join(members, ", ");
}

/// A child of `parent` with these values. A refusal names the line of the value at fault.
Variant changed_by(const Variant& parent, std::string name, std::vector<TomlValue> values) {
  // Operators, also those of a pool, are chosen before their parameters, wherever they stand in the
  // table.
  std::ranges::stable_sort(values, {}, [](const TomlValue& value) {
    const std::string& key = value.key();
    return std::ranges::count(axis_names, key) > 0 ? 0 : key.ends_with("pool") ? 1 : 2;
  });
  std::vector<Setting> settings;
  Recipe trial = parent.recipe;
  for (const TomlValue& value : values) {
    const Setting& setting = settings.emplace_back(value.key(), spelled_setting(value));
    value.at_line([&] { trial.set(setting.first, setting.second); });
  }
  return parent.child(std::move(name), settings);
}

/// Every way to take one value from each list of a sweep; one empty way if there is no sweep.
std::vector<std::vector<TomlValue>> crosses_of(const std::optional<TomlValue>& sweep) {
  std::vector<std::vector<TomlValue>> crosses(1);
  if (!sweep) return crosses;
  for (const TomlValue& list : sweep->leaves()) {
    const std::vector<TomlValue> values = list.items();
    if (crosses.size() * values.size() > max_variants)
      refuse("{}: the sweep makes more than {} variants", list.place(), max_variants);
    std::vector<std::vector<TomlValue>> longer;
    for (const auto& cross : crosses) {
      for (const TomlValue& value : values) longer.emplace_back(cross).push_back(value);
    }
    crosses = std::move(longer);
  }
  return crosses;
}

/// Refuses a key of a sweep whose values all give the same recipes.
void require_effect(const TomlValue& sweep, const std::vector<Variant>& made) {
  std::size_t stride = made.size();
  for (const TomlValue& list : sweep.leaves()) {
    const std::size_t values = list.items().size();
    stride /= values;
    bool matters = values == 1;
    for (std::size_t i = 0; i < made.size() && !matters; ++i)
      matters = made[i].recipe != made[i - i / stride % values * stride].recipe;
    if (!matters)
      refuse("{}: nothing in this variant reads {}, so its values would all give the same runs",
             list.place(), list.key());
  }
}

class VariantReader {
 public:
  VariantReader(const std::vector<TomlValue>& tables, const std::vector<Variant>& known,
                const std::string& file)
      : known_(known), file_(file) {
    for (const TomlValue& table : tables) {
      table.require_keys({"name", "parent", "about", "family", "set", "sweep", "board", "frames",
                          "iterations", "seconds", "target", "stall"});
      const auto name = table["name"];
      if (!name) refuse("{}: this variant has no name", table.place());
      claim(name->text(), name->place());
      tables_.emplace(name->text(), table);
      order_.push_back(name->text());
    }
  }

  std::vector<Variant> read() {
    std::vector<Variant> variants;
    for (const std::string& name : order_) {
      std::ranges::copy(made_by(name), std::back_inserter(variants));
      if (variants.size() > max_variants)
        refuse("{}: it has more than {} variants", file_, max_variants);
    }
    return variants;
  }

 private:
  void claim(const std::string& name, const std::string& place) {
    at_place(place, [&] { require_storable_name("variant", name); });
    if (std::ranges::count(known_, name, &Variant::name) > 0)
      refuse("{}: '{}' is the name of {}; choose another", place, name,
             std::ranges::find(known_, name, &Variant::name)->place.empty()
                 ? "a built-in variant"
                 : "a variant of the study");
    if (!names_.insert(name).second) refuse("{}: there is already a variant '{}'", place, name);
  }

  const Variant& parent_named(const TomlValue& parent) {
    const std::string name = parent.text();
    if (!tables_.contains(name)) {
      std::vector<Variant> choices = known_;
      for (const std::string& own : order_) choices.push_back({own});
      parent.at_line([&] { return variant_named(choices, name).name; });
      return variant_named(known_, name);
    }
    if (std::ranges::count(lineage_, name) > 0)
      refuse("{}: the parents form a circle: {} -> {}", parent.place(), join(lineage_, " -> "),
             name);
    if (lineage_.size() > longest_lineage)
      refuse("{}: a variant may have at most {} ancestors", parent.place(), longest_lineage);
    if (tables_.at(name)["sweep"])
      refuse("{}: '{}' is a sweep, which cannot be a parent", parent.place(), name);
    return made_by(name).front();
  }

  const std::vector<Variant>& made_by(const std::string& name) {
    if (const auto made = made_.find(name); made != made_.end()) return made->second;
    const TomlValue& table = tables_.at(name);
    const auto parent_key = table["parent"];
    // Only the registry has roots.
    if (!parent_key && !known_.empty())
      refuse("{}: variant '{}' has no parent; name one, such as parent = \"{}\"", table.place(),
             name, known_.front().name);
    lineage_.push_back(name);
    const Variant parent = parent_key ? parent_named(*parent_key) : Variant{};
    lineage_.pop_back();

    std::vector<Variant> variants;
    for (std::vector<TomlValue> values : crosses_of(table["sweep"])) {
      std::vector<Setting> swept;
      swept.reserve(values.size());
      for (const TomlValue& value : values) swept.emplace_back(value.key(), spelled_setting(value));
      if (const auto fixed = table["set"]) {
        const std::vector<TomlValue> leaves = fixed->leaves();
        values.insert(values.begin(), leaves.begin(), leaves.end());
      }
      Variant& variant = variants.emplace_back(changed_by(parent, name, values));
      variant.name_after(swept);
      if (!swept.empty()) claim(variant.name, values.back().place());
      finish(variant, table);
    }
    if (const auto sweep = table["sweep"]) require_effect(*sweep, variants);
    return made_[name] = std::move(variants);
  }

  void finish(Variant& variant, const TomlValue& table) const {
    variant.place = table.place();
    std::vector<std::string> changes;
    if (!variant.change.empty()) changes.push_back(variant.change);
    if (const auto about = table["about"]) variant.about = about->text();
    if (const auto family = table["family"]) {
      variant.family = family->text();
      family->at_line([&] { require_storable_name("family", variant.family); });
    }
    if (const auto frames = table["frames"])
      variant.frame_limit = static_cast<int>(frames->whole(1, max_frames));
    if (const auto board = table["board"]) {
      variant.start_from(path_beside(file_, board->text()));
      changes.emplace_back("start: a given board");
    }
    if (const Budget own = read_budget(table); own != Budget{}) {
      variant.budget = overlay(own, variant.budget);
      changes.push_back("budget: " + variant.budget.text());
    }
    variant.change = variant.parent.empty() ? variant.recipe.text() : join(changes, "; ");
  }

  const std::vector<Variant>& known_;
  const std::string& file_;
  std::map<std::string, TomlValue> tables_;
  std::vector<std::string> order_;
  std::set<std::string> names_;
  std::vector<std::string> lineage_;
  std::map<std::string, std::vector<Variant>> made_;
};

}  // namespace

Budget read_budget(const TomlValue& table) {
  Budget budget;
  if (const auto value = table["iterations"]) budget.iterations = value->whole(1, max_iterations);
  if (const auto value = table["seconds"]) {
    if (budget.iterations > 0) refuse("{}: give iterations or seconds, not both", value->place());
    budget.seconds = value->seconds(1e-6, max_seconds);
  }
  if (const auto value = table["target"]) {
    const std::string text = value->spelled();
    value->at_line([&] { budget.set_target(text); });
  }
  if (const auto value = table["stall"]) budget.stall = value->whole(1, max_iterations);
  return budget;
}

std::string path_beside(const std::string& file, const std::string& path) {
  return is_literal(path) ? path : (std::filesystem::path(file).parent_path() / path).string();
}

std::vector<Variant> read_variants(const std::vector<TomlValue>& tables,
                                   const std::vector<Variant>& known, const std::string& file) {
  return VariantReader(tables, known, file).read();
}

}  // namespace e2lab
