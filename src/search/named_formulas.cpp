#include "src/search/named_formulas.hpp"

#include <deque>
#include <nlohmann/json.hpp>

#include "src/search/formula.hpp"
#include "src/util/embedded.hpp"

namespace e2lab {
namespace {

std::string_view text_at(const nlohmann::json& object, const char* key) {
  return object.at(key).get_ref<const std::string&>();
}

/// Its texts are views into `entry`.
OperatorInfo named_formula(const nlohmann::json& entry, const OperatorInfo& base) {
  OperatorInfo info{.name = text_at(entry, "name"),
                    .about = text_at(entry, "about"),
                    .revision = base.revision,
                    .check = base.check,
                    .runs_as = &base,
                    .formula = text_at(entry, "formula")};
  for (const nlohmann::json& each : entry.at("parameters")) {
    // One that the base has too needs only its default.
    const auto shared = std::ranges::find(base.parameters, text_at(each, "name"), &Parameter::name);
    info.parameters.push_back(
        shared != base.parameters.end()
            ? *shared
            : Parameter{text_at(each, "name"), text_at(each, "about"),
                        each.value("whole", false) ? Parameter::whole : Parameter::real, 0,
                        each.at("least"), each.at("most")});
    info.parameters.back().fallback = each.at("default");
  }
  // A size may be a formula too, and that one is the user's.
  if (std::ranges::any_of(info.parameters,
                          [](const Parameter& own) { return !own.words.empty(); })) {
    std::ranges::copy_if(base.parameters, std::back_inserter(info.parameters),
                         [](const Parameter& each) { return each.kind == Parameter::constant; });
  }
  if (mentions(info.formula, "progress") || mentions(info.formula, "stall"))
    info.traits = {Trait::cools};
  return info;
}

}  // namespace

std::vector<const OperatorInfo*> with_named_formulas(std::vector<const OperatorInfo*> operators) {
  static const auto entries = nlohmann::json::parse(embedded_text("named-formulas.json"));
  static std::deque<OperatorInfo> named;  // the registry points into it
  for (const nlohmann::json& entry : entries) {
    const auto base = std::ranges::find(operators, text_at(entry, "runs_as"), &OperatorInfo::name);
    if (base != operators.end())
      operators.push_back(&named.emplace_back(named_formula(entry, **base)));
  }
  return operators;
}

}  // namespace e2lab
