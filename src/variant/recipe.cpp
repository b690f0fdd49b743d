#include "src/variant/recipe.hpp"

#include <algorithm>

#include "src/repair/accept.hpp"
#include "src/repair/destroy.hpp"
#include "src/repair/refill.hpp"
#include "src/repair/restart.hpp"
#include "src/start/start.hpp"
#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {

const std::vector<const OperatorInfo*>& operators_of(Axis axis) {
  static const std::array all = {infos_of<Start>(), infos_of<Destroy>(), infos_of<Repair>(),
                                 infos_of<Accept>(), infos_of<Restart>()};
  return all[static_cast<std::size_t>(axis)];
}

Recipe::Recipe() {
  for (std::size_t axis = 0; axis < choices_.size(); ++axis) {
    set(axis_names[axis], operators_of(static_cast<Axis>(axis)).front()->name);
  }
}

Recipe::Recipe(std::string_view text) : Recipe() {
  for (const std::string_view part : split(text, ";")) {
    const std::size_t equals = part.find('=');
    set(trim(part.substr(0, equals)), part.substr(equals + 1));
  }
}

bool Recipe::uses_budget() const {
  const Choice& start = (*this)[Axis::start];
  return loops() || paced() || (start.is("dfs") && start.real("nodes") == 0);
}

bool Recipe::paced() const {
  const Choice& start = (*this)[Axis::start];
  return start.is("guided") && start.whole("width") == 0;
}

bool Recipe::takes_board() const {
  const Choice& start = (*this)[Axis::start];
  return start.is("board") || start.is("frame") || start.is("cas") || start.is("guided");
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
    if (choice.info == nullptr) continue;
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
  for (std::size_t axis = 0; axis < (loops() ? choices_.size() : 2); ++axis) {
    parts.push_back(fmt::format("{}={}", axis_names[axis], choices_[axis].text()));
  }
  return join(parts, "; ");
}

void Recipe::require_fit(Grid grid) const {
  for (const Choice& choice : choices_) {
    for (std::size_t i = 0; i < choice.values.size(); ++i) {
      const Parameter& parameter = choice.info->parameters[i];
      if (parameter.kind != Parameter::cells && parameter.kind != Parameter::rows) continue;
      const bool cells = parameter.kind == Parameter::cells;
      const int limit = cells ? grid.cells() : grid.height;
      // A default shrinks to fit, so that the built-in variants run on the smallest boards.
      if (choice.values[i] > std::max<double>(limit, parameter.fallback)) {
        refuse("{} is larger than the board: {} must be at most its {} {}", choice.text(),
               parameter.name, limit, cells ? "cells" : "rows");
      }
    }
  }
  const Choice& destroy = (*this)[Axis::destroy];
  if (destroy.is("random-range") && destroy.whole("min") > destroy.whole("max")) {
    refuse("{}: min must not be above max", destroy.text());
  }
}

}  // namespace e2lab
