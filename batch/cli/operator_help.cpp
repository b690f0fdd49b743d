#include "batch/cli/operator_help.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "src/formats/json.hpp"
#include "src/recipe/recipe.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

std::string default_of(const OperatorInfo& info, const Parameter& parameter) {
  return parameter.kind == Parameter::pool ? fmt::format("[{}]", parameter.fallback_text)
                                           : Choice::of(info).spelled(parameter);
}

std::string range_of(const Parameter& parameter) {
  if (parameter.kind == Parameter::formula) return "a formula of " + join(parameter.words, ", ");
  if (parameter.kind == Parameter::word || parameter.kind == Parameter::token)
    return join(parameter.words, ", ");
  if (parameter.kind == Parameter::pool) return fmt::format("1 to {} operators", max_pool_size);
  return fmt::format(
      "{} to {}{}", parameter.least, parameter.most,
      parameter.takes_formula() ? ", or a formula of " + join(parameter.words, ", ") : "");
}

std::vector<std::string> traits_of(const OperatorInfo& info) {
  std::vector<std::string> traits;
  for (const Trait trait : info.traits)
    traits.emplace_back(trait_phrases[static_cast<std::size_t>(trait)]);
  return traits;
}

std::string parameter_lines(const OperatorInfo& info, std::string_view indent) {
  std::string lines;
  for (const Parameter& parameter : info.parameters) {
    const std::string about = parameter.kind == Parameter::formula || parameter.takes_formula()
                                  ? fmt::format("{}: {}", parameter.about, range_of(parameter))
                                  : std::string(parameter.about);
    lines += fmt::format("\n{}{:<14} {}", indent,
                         fmt::format("{}={}", parameter.name, default_of(info, parameter)), about);
  }
  return lines;
}

/// A short trial cuts down just the parameters that say how much work is done.
bool sets_work(const OperatorInfo& info, const Parameter& parameter) {
  Choice choice = Choice::of(info);
  double& value = choice.values[&parameter - info.parameters.data()] = parameter.most;
  if (info.shorten != nullptr) info.shorten(choice);
  return value < parameter.most;
}

JsonObject parameter_json(const OperatorInfo& info, const Parameter& parameter) {
  JsonObject json = {{"name", parameter.name}, {"about", parameter.about}};
  if (parameter.kind == Parameter::word) {
    json.update(
        {{"kind", "word"}, {"default", default_of(info, parameter)}, {"words", parameter.words}});
  } else if (parameter.kind == Parameter::formula) {
    json.update({{"kind", "formula"},
                 {"default", default_of(info, parameter)},
                 {"inputs", parameter.words}});
  } else if (parameter.kind == Parameter::pool || parameter.kind == Parameter::token) {
    json.update({{"kind", parameter.kind == Parameter::pool ? "pool" : "token"},
                 {"default", default_of(info, parameter)}});
  } else {
    const bool real = parameter.kind == Parameter::real || parameter.kind == Parameter::constant;
    json.update({{"kind", real ? "real" : "whole"},
                 {"default", parameter.fallback},
                 {"least", parameter.least},
                 {"most", parameter.most}});
  }
  if (parameter.takes_formula()) json["inputs"] = parameter.words;
  json["sets_work"] = sets_work(info, parameter);
  if (!parameter.within().empty()) json["within"] = parameter.within();
  return json;
}

}  // namespace

Page operator_page() {
  Table operators{{"axis", "operator", "revision", "what it does"}};
  Table parameters{{"axis", "operator", "parameter", "default", "range", "meaning"}};
  for (const Axis axis : all_axes) {
    const std::string axis_name(name_of(axis));
    for (const OperatorInfo* info : operators_of(axis)) {
      std::vector<std::string> phrases = traits_of(*info);
      phrases.emplace(phrases.begin(), info->about);
      operators.rows.push_back({axis_name, std::string(info->name), std::to_string(info->revision),
                                join(phrases, "; ")});
      for (const Parameter& parameter : info->parameters) {
        parameters.rows.push_back({axis_name, std::string(info->name), std::string(parameter.name),
                                   default_of(*info, parameter), range_of(parameter),
                                   std::string(parameter.about)});
      }
    }
  }
  return {std::move(operators), std::move(parameters)};
}

std::string operator_lines() {
  std::string lines;
  for (const Axis axis : all_axes) {
    for (const OperatorInfo* info : operators_of(axis)) {
      JsonObject parameters = JsonObject::array();
      for (const Parameter& parameter : info->parameters)
        parameters.push_back(parameter_json(*info, parameter));
      lines += json_line({{"axis", name_of(axis)},
                          {"name", info->name},
                          {"about", info->about},
                          {"revision", info->revision},
                          {"traits", traits_of(*info)},
                          {"skips_loop", info->has(Trait::skips_loop)},
                          {"parameters", parameters}}) +
               '\n';
    }
  }
  return lines;
}

std::string parameter_help(const OperatorInfo& info) {
  return "Parameters for --set, with their defaults:" + parameter_lines(info, "  ");
}

std::string operator_help() {
  std::string text = "Operators and parameters for --set, with their defaults:";
  for (const Axis axis : all_axes) {
    for (const OperatorInfo* info : operators_of(axis)) {
      text += fmt::format("\n  {:<21} {}{}", fmt::format("{}={}", name_of(axis), info->name),
                          info->about, parameter_lines(*info, "         "));
    }
  }
  return text;
}

}  // namespace e2lab
