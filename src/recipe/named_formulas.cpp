#include "src/recipe/named_formulas.hpp"

#include <nlohmann/json.hpp>

#include "src/repair/accept/formula.hpp"
#include "src/util/embedded.hpp"

namespace e2lab {
namespace {

/// Its texts are views into `entry`.
OperatorInfo named_formula(const nlohmann::json& entry) {
  const auto text = [](const nlohmann::json& object, const char* key) -> std::string_view {
    return object.at(key).get_ref<const std::string&>();
  };
  OperatorInfo info{.name = text(entry, "name"),
                    .about = text(entry, "about"),
                    .runs_as = &FormulaAccept::info(),
                    .formula = text(entry, "keep")};
  for (const nlohmann::json& each : entry.at("parameters")) {
    info.parameters.push_back({text(each, "name"), text(each, "about"),
                               each.value("whole", false) ? Parameter::whole : Parameter::real,
                               each.at("default"), each.at("least"), each.at("most")});
  }
  if (mentions(info.formula, "progress") || mentions(info.formula, "stall"))
    info.traits = {Trait::cools};
  return info;
}

}  // namespace

std::vector<const OperatorInfo*> named_formulas() {
  static const auto entries = nlohmann::json::parse(embedded_text("named-formulas.json"));
  static const std::vector<OperatorInfo> infos = [] {
    std::vector<OperatorInfo> read(entries.size());
    std::transform(entries.begin(), entries.end(), read.begin(), named_formula);
    return read;
  }();
  std::vector<const OperatorInfo*> pointers;
  pointers.reserve(infos.size());
  for (const OperatorInfo& info : infos) pointers.push_back(&info);
  return pointers;
}

}  // namespace e2lab
