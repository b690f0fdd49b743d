#include "src/search/operator.hpp"

#include <cmath>
#include <set>
#include <utility>

#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

std::size_t parameter_index(const OperatorInfo& info, std::string_view name) {
  const auto found = std::ranges::find(info.parameters, name, &Parameter::name);
  if (found != info.parameters.end()) return found - info.parameters.begin();
  if (info.parameters.empty()) refuse("{} has no parameters", info.name);
  refuse_choice(fmt::format("{} parameter", info.name), name, names_of(info.parameters));
}

double parse_value(const OperatorInfo& info, const Parameter& parameter, std::string_view text) {
  if (parameter.kind == Parameter::word) {
    const auto found = std::ranges::find(parameter.words, text);
    if (found == parameter.words.end()) refuse_choice(parameter.name, text, parameter.words);
    return static_cast<double>(found - parameter.words.begin());
  }
  const double value = to_number<double>(text).value_or(NAN);
  const bool whole = parameter.kind != Parameter::real;
  if (!(value >= parameter.least && value <= parameter.most) ||
      (whole && value != std::floor(value))) {
    refuse("{} of {} must be a {}number from {} to {}, not '{}'", parameter.name, info.name,
           whole ? "whole " : "", parameter.least, parameter.most, excerpt(text));
  }
  return value;
}

}  // namespace

Choice Choice::of(const OperatorInfo& info) {
  Choice choice{&info, {}};
  for (const Parameter& parameter : info.parameters) choice.values.push_back(parameter.fallback);
  return choice;
}

bool Choice::leaves(Parameter::Zero meaning) const {
  return std::ranges::any_of(info->parameters, [&](const Parameter& parameter) {
    return parameter.zero == meaning && real(parameter.name) == 0;
  });
}

double Choice::cap(std::string_view parameter, double most) {
  double& value = values[parameter_index(*info, parameter)];
  return value > most ? std::exchange(value, most) / most : 1;
}

void Choice::require_fit(Grid grid) const {
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Parameter& parameter = info->parameters[i];
    if (parameter.kind != Parameter::cells && parameter.kind != Parameter::rows) continue;
    const bool cells = parameter.kind == Parameter::cells;
    const int limit = cells ? grid.cells() : grid.height;
    // A default shrinks to fit, so that the built-in variants run on the smallest boards.
    if (values[i] > std::max<double>(limit, parameter.fallback)) {
      refuse("{} is larger than the board: {} must be at most its {} {}", text(), parameter.name,
             limit, cells ? "cells" : "rows");
    }
  }
  if (info->check != nullptr) info->check(*this);
}

double Choice::real(std::string_view parameter) const {
  return values[parameter_index(*info, parameter)];
}

const std::string& Choice::word(std::string_view parameter) const {
  return info->parameters[parameter_index(*info, parameter)].words[whole(parameter)];
}

void Choice::set(std::string_view parameter, std::string_view value) {
  const std::size_t index = parameter_index(*info, parameter);
  values[index] = parse_value(*info, info->parameters[index], trim(value));
  given |= 1U << index;
}

bool Choice::is_given(std::string_view parameter) const {
  return (given >> parameter_index(*info, parameter) & 1U) != 0;
}

std::string Choice::text() const {
  std::vector<std::string> arguments;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Parameter& parameter = info->parameters[i];
    arguments.push_back(fmt::format(
        "{}={}", parameter.name,
        parameter.kind == Parameter::word ? word(parameter.name) : fmt::format("{}", values[i])));
  }
  if (arguments.empty()) return std::string(info->name);
  return fmt::format("{}({})", info->name, join(arguments, ", "));
}

Choice parse_choice(std::string_view text, std::string_view axis,
                    const std::vector<const OperatorInfo*>& operators) {
  text = trim(text);
  const std::size_t open = text.find('(');
  const std::string_view name = trim(text.substr(0, open));
  const auto found = std::ranges::find(operators, name, &OperatorInfo::name);
  if (found == operators.end()) {
    std::vector<std::string> names;
    names.reserve(operators.size());
    for (const OperatorInfo* info : operators) names.emplace_back(info->name);
    refuse_choice(fmt::format("{} operator", axis), name, names);
  }
  Choice choice = Choice::of(**found);
  const auto& parameters = choice.info->parameters;
  if (open == std::string_view::npos) return choice;
  if (text.back() != ')') refuse("'{}' does not end with ')'", excerpt(text));
  const std::string_view inside = trim(text.substr(open + 1, text.size() - open - 2));
  if (inside.empty()) return choice;

  std::set<std::string> given;
  for (const std::string& argument : split_list(inside)) {
    const std::size_t equals = argument.find('=');
    const bool named = equals != std::string::npos;
    if (!named && given.size() >= parameters.size()) {
      refuse("'{}' has too many values: {} takes {}", excerpt(text), name, parameters.size());
    }
    const std::string key(named ? trim(std::string_view(argument).substr(0, equals))
                                : parameters[given.size()].name);
    if (!given.insert(key).second) refuse("'{}' gives {} twice", excerpt(text), key);
    choice.set(key, named ? argument.substr(equals + 1) : argument);
  }
  return choice;
}

}  // namespace e2lab
