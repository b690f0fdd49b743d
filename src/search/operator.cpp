#include "src/search/operator.hpp"

#include <cmath>
#include <set>
#include <utility>

#include "src/search/formula.hpp"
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
  const double value =
      (parameter.name == "seconds" ? to_seconds(text) : to_number<double>(text)).value_or(NAN);
  const bool whole = parameter.kind != Parameter::real && parameter.kind != Parameter::constant;
  if (!(value >= parameter.least && value <= parameter.most) ||
      (whole && value != std::floor(value))) {
    refuse("{} of {} must be a {}number from {} to {}, not '{}'", parameter.name, info.name,
           whole ? "whole " : "", parameter.least, parameter.most, excerpt(text));
  }
  return value;
}

/// "[a, b(1)]", with or without the brackets.
std::vector<Choice> parse_pool(const OperatorInfo& info, std::string_view text) {
  if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
  const std::vector<std::string> items = split_list(text);
  if (trim(text).empty() || items.size() > max_pool_size)
    refuse("the pool of {} must list 1 to {} operators", info.name, max_pool_size);
  std::vector<Choice> pool;
  pool.reserve(items.size());
  for (const std::string& item : items) pool.push_back(parse_choice(item, "pool", info.members));
  return pool;
}

/// The name in "name=value"; empty for a bare value, which may be a formula such as "gain == 0".
std::string_view argument_name(std::string_view argument) {
  const std::size_t equals = argument.find('=');
  if (equals == std::string_view::npos || argument.substr(equals).starts_with("==")) return {};
  const std::string_view name = trim(argument.substr(0, equals));
  return name.find_first_of("<>!([") == std::string_view::npos ? name : std::string_view();
}

bool plays_a_part(const Choice& choice, const Parameter& parameter) {
  return parameter.kind != Parameter::constant || choice.mentions(parameter.name);
}

}  // namespace

Choice Choice::of(const OperatorInfo& info) {
  Choice choice{&info, {}};
  for (const Parameter& parameter : info.parameters) {
    choice.values.push_back(parameter.fallback);
    if (parameter.kind == Parameter::formula || parameter.kind == Parameter::token)
      choice.literal = parameter.fallback_text;
    if (parameter.kind == Parameter::pool) choice.pool = parse_pool(info, parameter.fallback_text);
  }
  return choice;
}

bool Choice::operator==(const Choice& other) const {
  if (info != other.info || pool != other.pool) return false;
  if (literal.empty() && size_formula.empty() && other.size_formula.empty())
    return values == other.values;
  return join_words(text(), "") == join_words(other.text(), "");
}

bool Choice::mentions(std::string_view word) const {
  return e2lab::mentions(literal, word) || e2lab::mentions(size_formula, word);
}

bool Choice::follows_progress() const {
  return info->has(Trait::cools) || mentions("progress") || mentions("stall") ||
         std::ranges::any_of(pool, &Choice::follows_progress);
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
    const std::string_view unit = parameter.within();
    if (unit.empty()) continue;
    const int limit = parameter.kind == Parameter::cells  ? grid.cells()
                      : parameter.kind == Parameter::rows ? grid.height
                                                          : grid.width;
    // A default shrinks to fit, so that the built-in variants run on the smallest boards.
    if (values[i] > std::max<double>(limit, parameter.fallback)) {
      refuse("{} is larger than the board: {} must be at most its {} {}", text(), parameter.name,
             limit, unit);
    }
  }
  if (info->check != nullptr) info->check(*this, grid);
  for (const Choice& member : pool) member.require_fit(grid);
}

double Choice::real(std::string_view parameter) const {
  return values[parameter_index(*info, parameter)];
}

const std::string& Choice::word(std::string_view parameter) const {
  return info->parameters[parameter_index(*info, parameter)].words[whole(parameter)];
}

void Choice::set(std::string_view parameter, std::string_view value) {
  const std::size_t index = parameter_index(*info, parameter);
  const Parameter& described = info->parameters[index];
  if (described.kind == Parameter::formula) {
    literal = join_words(value, " ");
    const Formula parsed(*this);  // or refused
  } else if (described.kind == Parameter::token) {
    literal = trim(value);
    const auto belongs = [](unsigned char letter) {
      return std::isalnum(letter) != 0 || letter == ':';
    };
    if (literal.empty() || !std::ranges::all_of(literal, belongs))
      refuse("{} of {} must be {}, not '{}'", parameter, info->name, join(described.words, " or "),
             excerpt(value));
  } else if (described.kind == Parameter::pool) {
    pool = parse_pool(*info, trim(value));
  } else if (described.takes_formula() && !to_number<double>(trim(value))) {
    values[index] = described.fallback;
    size_formula = join_words(value, " ");
    const Formula parsed(*this, parameter);  // or refused
  } else {
    values[index] = parse_value(*info, described, trim(value));
    if (described.takes_formula()) size_formula.clear();
  }
  given |= 1U << index;
}

bool Choice::is_given(std::string_view parameter) const {
  return (given >> parameter_index(*info, parameter) & 1U) != 0;
}

std::string Choice::spelled(const Parameter& parameter) const {
  if (parameter.kind == Parameter::word) return word(parameter.name);
  if (parameter.kind == Parameter::formula || parameter.kind == Parameter::token) return literal;
  if (parameter.takes_formula() && !size_formula.empty()) return size_formula;
  if (parameter.kind != Parameter::pool) return fmt::to_string(real(parameter.name));
  std::vector<std::string> members;
  members.reserve(pool.size());
  for (const Choice& member : pool) members.push_back(member.text());
  return fmt::format("[{}]", join(members, ", "));
}

std::string Choice::text() const {
  std::vector<std::string> arguments;
  for (const Parameter& parameter : info->parameters) {
    if (plays_a_part(*this, parameter))
      arguments.push_back(fmt::format("{}={}", parameter.name, spelled(parameter)));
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
    const bool named = !argument_name(argument).empty();
    if (!named && given.size() >= parameters.size()) {
      refuse("'{}' has too many values: {} takes {}", excerpt(text), name, parameters.size());
    }
    const std::string key(named ? argument_name(argument) : parameters[given.size()].name);
    if (!given.insert(key).second) refuse("'{}' gives {} twice", excerpt(text), key);
    choice.set(key, named ? argument.substr(argument.find('=') + 1) : argument);
  }
  return choice;
}

}  // namespace e2lab
