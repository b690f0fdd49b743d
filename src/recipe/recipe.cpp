#include "src/recipe/recipe.hpp"

#include <algorithm>

#include "src/repair/accept/operators.hpp"
#include "src/repair/destroy/operators.hpp"
#include "src/repair/refill/operators.hpp"
#include "src/repair/restart/operators.hpp"
#include "src/start/operators.hpp"
#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {

const std::vector<const OperatorInfo*>& operators_of(Axis axis) {
  static const std::array all = {infos_of<Start>(), infos_of<Destroy>(), infos_of<Repair>(),
                                 infos_of<Accept>(), infos_of<Restart>()};
  return all[index_of(axis)];
}

Recipe::Recipe() {
  for (const Axis axis : all_axes) (*this)[axis] = Choice::of(*operators_of(axis).front());
}

Recipe::Recipe(std::string_view text) : Recipe() {
  for (const std::string_view part : split(text, ";")) {
    const std::size_t equals = part.find('=');
    set(trim(part.substr(0, equals)), part.substr(equals + 1));
  }
}

std::optional<Recipe> Recipe::if_known(std::string_view text) {
  try {
    return Recipe(text);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

bool Recipe::has(Trait trait) const {
  return std::ranges::any_of(used(), [&](const Choice& choice) { return choice.info->has(trait); });
}

Recipe Recipe::start_alone() const {
  Recipe alone = *this;
  alone[Axis::destroy] = Choice::of(NoDestroy::info());
  return alone;
}

bool Recipe::uses_budget() const {
  return loops() || paced() || (*this)[Axis::start].leaves(Parameter::Zero::follows_budget);
}

bool Recipe::paced() const { return (*this)[Axis::start].leaves(Parameter::Zero::follows_seconds); }

int Recipe::revision() const {
  int revision = 1;
  for (const Choice& choice : used()) revision += choice.revision() - 1;
  return revision;
}

std::size_t Recipe::memory(const RunSpec& spec, std::size_t limit) const {
  std::size_t most = 0;
  for (const Choice& choice : used()) {
    if (choice.info->memory != nullptr)
      most = std::max(most, choice.info->memory(choice, spec, limit));
  }
  return most;
}

void Recipe::set(std::string_view key, std::string_view value) {
  std::vector<std::string> keys;
  std::vector<Choice*> owners;
  for (std::size_t axis = 0; axis < choices_.size(); ++axis) {
    Choice& choice = choices_[axis];
    if (key == axis_names[axis]) {
      choice = parse_choice(value, key, operators_of(static_cast<Axis>(axis)));
      return;
    }
    keys.emplace_back(axis_names[axis]);
    for (const Parameter& parameter : choice.info->parameters) {
      keys.push_back(fmt::format("{}.{}", axis_names[axis], parameter.name));
      if (key == keys.back() || key == parameter.name) owners.push_back(&choice);
    }
  }
  if (owners.size() != 1) refuse_choice(owners.empty() ? "key" : "or ambiguous key", key, keys);
  owners[0]->set(key.substr(key.find('.') + 1), value);
}

std::string Recipe::text() const {
  std::vector<std::string> parts;
  for (std::size_t axis = 0; axis < used().size(); ++axis) {
    parts.push_back(fmt::format("{}={}", axis_names[axis], choices_[axis].text()));
  }
  return join(parts, "; ");
}

void Recipe::require_fit(Grid grid) const {
  for (const Choice& choice : used()) choice.require_fit(grid);
}

bool same_meaning(std::string_view one, std::string_view other) {
  if (one == other) return true;
  const std::optional<Recipe> known = Recipe::if_known(one);
  return known && known == Recipe::if_known(other);
}

}  // namespace e2lab
