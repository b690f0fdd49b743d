#include "batch/plan/variant.hpp"

#include <algorithm>

#include "src/start/board.hpp"
#include "src/util/error.hpp"
#include "src/util/random.hpp"
#include "src/util/text.hpp"

namespace e2lab {

Budget overlay(Budget over, const Budget& under) {
  if (over.iterations == 0 && !over.timed()) {
    over.iterations = under.iterations;
    over.seconds = under.seconds;
  }
  if (over.target == 0 && over.target_percent == 0) {
    over.target = under.target;
    over.target_percent = under.target_percent;
    over.target_less = under.target_less;
  }
  if (over.stall == 0) over.stall = under.stall;
  return over;
}

Variant Variant::child(std::string child_name, const std::vector<Setting>& settings) const {
  Variant made = *this;
  made.parent = name;
  made.name = std::move(child_name);
  made.about = made.sweep = made.swept = "";
  // Constants go last, so that they reach every formula wherever they stand. One for a single axis
  // then overrides one for all.
  std::vector<Setting> ordered = settings;
  std::ranges::stable_sort(ordered, {}, [](const Setting& setting) {
    const std::string_view key = setting.first;
    return is_constant(key) ? 1 : is_constant(key.substr(key.find('.') + 1)) ? 2 : 0;
  });
  for (const auto& [key, value] : ordered) made.recipe.set(key, value);
  std::vector<std::string> changes;
  for (const Axis axis : all_axes) {
    if (made.recipe[axis] == recipe[axis]) continue;
    changes.push_back(fmt::format("{}: {}", name_of(axis), made.recipe[axis].text()));
    // A family that is no axis, such as cas, is a kind of method, and passes to the children.
    if (family.empty() || std::ranges::count(axis_names, family) > 0) made.family = name_of(axis);
  }
  made.change = join(changes, "; ");
  return made;
}

void Variant::start_from(std::string path) {
  board = std::move(path);
  if (!recipe.has(Trait::builds_on_given)) recipe[Axis::start] = Choice::of(BoardStart::info());
}

VariantEntry Variant::entry() const {
  return {name,
          parent,
          change,
          about,
          family,
          recipe.text(),
          "",
          budget.iterations,
          budget.seconds,
          budget.target,
          budget.stall,
          recipe.revision(),
          budget.target_percent,
          budget.target_less,
          kind,
          sweep,
          swept};
}

std::vector<Setting> beam_settings(const Recipe& recipe) {
  const Choice& start = recipe[Axis::start];
  std::vector<Setting> settings;
  const Choice usual = Choice::of(*start.info);
  for (const Parameter& parameter : start.info->parameters) {
    if (parameter.name == "width" || start.spelled(parameter) != usual.spelled(parameter))
      settings.emplace_back(parameter.name, start.spelled(parameter));
  }
  return settings;
}

void Variant::name_after(const std::vector<Setting>& settings) {
  for (const auto& [key, value] : settings) {
    // A bare comma would part the name in --variants.
    const bool is_list = split_list(value).size() > 1;
    const std::string setting = join_words(
        fmt::format("{}={}{}{}", key, is_list ? "[" : "", value, is_list ? "]" : ""), "");
    if (sweep.empty()) sweep = name;
    name += '/' + setting;
    swept += setting + '\n';
  }
  // Formulas are long. A hash keeps the name apart, and the file has the recipe in full.
  if (settings.empty() || name.size() <= max_name_bytes || sweep.size() > max_name_bytes - 16)
    return;
  name = fmt::format("{}/{}", sweep, short_hash(hash_of(swept)));
}

const Variant& variant_named(const std::vector<Variant>& variants, std::string_view name) {
  const auto found = std::ranges::find(variants, name, &Variant::name);
  if (found != variants.end()) return *found;
  refuse_choice("variant", name, names_of(variants));
}

}  // namespace e2lab
