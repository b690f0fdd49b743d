#include "batch/report/sections.hpp"

#include <algorithm>

#include "batch/plan/study.hpp"
#include "src/util/embedded.hpp"
#include "src/util/text.hpp"

namespace e2lab {

std::vector<std::string> published_figures(std::string_view file, const Arm& arm,
                                           const Cohort& cohort) {
  if (!cohort.key.official) return {};
  for (const Line& line : content_lines(embedded_text(file))) {
    const std::vector<std::string_view> fields = split(line.text, "\t");
    const auto builtin = std::ranges::find(builtin_variants(), fields[0], &Variant::name);
    if (builtin != builtin_variants().end() &&
        same_meaning(builtin->recipe.text(), arm.variant.recipe))
      return {fields.begin() + 1, fields.end()};
  }
  return {};
}

}  // namespace e2lab
