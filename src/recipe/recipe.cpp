#include "src/recipe/recipe.hpp"

#include <algorithm>

#include "src/repair/accept/operators.hpp"
#include "src/repair/destroy/operators.hpp"
#include "src/repair/refill/operators.hpp"
#include "src/repair/restart/operators.hpp"
#include "src/search/named_formulas.hpp"
#include "src/start/operators.hpp"
#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {

const std::vector<const OperatorInfo*>& operators_of(Axis axis) {
  static const std::array all = {infos_of<Start>(), with_named_formulas(infos_of<Destroy>()),
                                 infos_of<Repair>(), with_named_formulas(infos_of<Accept>()),
                                 infos_of<Restart>()};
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
  if (const auto* axis = std::ranges::find(axis_names, key); axis != axis_names.end()) {
    const auto chosen = static_cast<Axis>(axis - axis_names.begin());
    (*this)[chosen] = parse_choice(value, key, operators_of(chosen));
    return;
  }
  std::vector<std::string> keys;
  std::vector<Choice*> owners;
  std::vector<Choice*> owners_in_pools;
  for (const Axis axis : all_axes) {
    keys.emplace_back(name_of(axis));
    const auto offer = [&](Choice& choice, std::vector<Choice*>& found) {
      for (const Parameter& parameter : choice.info->parameters) {
        const std::string full = fmt::format("{}.{}", name_of(axis), parameter.name);
        if (std::ranges::count(keys, full) == 0) keys.push_back(full);
        if (key == full || key == parameter.name) found.push_back(&choice);
      }
    };
    offer((*this)[axis], owners);
    for (Choice& member : (*this)[axis].pool) offer(member, owners_in_pools);
  }
  const std::string_view name = key.substr(key.find('.') + 1);
  if (owners.empty() || is_constant(name))
    owners.insert(owners.end(), owners_in_pools.begin(), owners_in_pools.end());
  if (owners.empty() || (owners.size() > 1 && !is_constant(name)))
    refuse_choice(owners.empty() ? "key" : "or ambiguous key", key, keys);
  for (Choice* owner : owners) owner->set(name, value);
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
