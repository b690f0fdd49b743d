#include "batch/plan/variant.hpp"

#include <algorithm>

#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {

Budget overlay(Budget over, const Budget& under) {
  if (over.iterations == 0 && !over.timed()) {
    over.iterations = under.iterations;
    over.seconds = under.seconds;
  }
  if (over.target == 0) over.target = under.target;
  if (over.stall == 0) over.stall = under.stall;
  return over;
}

Variant Variant::child(std::string child_name, const std::vector<Setting>& settings) const {
  Variant made = *this;
  made.parent = name;
  made.name = std::move(child_name);
  made.about.clear();
  for (const auto& [key, value] : settings) made.recipe.set(key, value);
  std::vector<std::string> changes;
  for (std::size_t axis = 0; axis < axis_names.size(); ++axis) {
    const Choice& choice = made.recipe[static_cast<Axis>(axis)];
    if (choice == recipe[static_cast<Axis>(axis)]) continue;
    changes.push_back(fmt::format("{}: {}", axis_names[axis], choice.text()));
    // A family that is no axis, such as cas, is a kind of method, and passes to the children.
    if (family.empty() || std::ranges::count(axis_names, family) > 0)
      made.family = axis_names[axis];
  }
  made.change = join(changes, "; ");
  return made;
}

void Variant::start_from(std::string path) {
  board = std::move(path);
  if (!recipe.takes_board()) recipe.set("start", "board");
}

VariantEntry Variant::entry() const {
  return {name,           parent,        change,      about,
          family,         recipe.text(), "",          budget.iterations,
          budget.seconds, budget.target, budget.stall};
}

std::string settings_suffix(const std::vector<Setting>& settings) {
  std::vector<std::string> parts;
  parts.reserve(settings.size());
  for (const auto& [key, value] : settings) parts.push_back(fmt::format("{}={}", key, value));
  // Not a comma, which parts the names in --variants.
  std::string suffix = join(parts, "/");
  std::erase(suffix, ' ');
  return suffix;
}

const Variant& variant_named(const std::vector<Variant>& variants, std::string_view name) {
  const auto found = std::ranges::find(variants, name, &Variant::name);
  if (found != variants.end()) return *found;
  std::vector<std::string> names;
  names.reserve(variants.size());
  for (const Variant& variant : variants) names.push_back(variant.name);
  refuse_choice("variant", name, names);
}

}  // namespace e2lab
