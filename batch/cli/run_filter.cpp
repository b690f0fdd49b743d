#include "batch/cli/run_filter.hpp"

#include <algorithm>

#include "batch/cli/shared_flags.hpp"
#include "src/util/error.hpp"

namespace e2lab {

void RunFilterFlags::declare(Flags& flags) {
  flags.text("--variants", "A,B", variants_, "Only these variants");
  flags.text("--seeds", "1-10", seeds_, "Only these seeds");
}

std::function<bool(const Record&)> RunFilterFlags::filter(
    const std::vector<VariantEntry>& stored) const {
  std::optional<Seeds> seeds;
  if (!seeds_.empty()) seeds = at_place("--seeds", [&] { return Seeds(seeds_); });
  Words names;
  for (const VariantEntry& variant : stored) names.push_back(variant.name);
  std::set<std::string> variants;
  for (const Mention& name : mentions_in(variants_, "--variants")) {
    if (std::ranges::count(names, name.text) == 0) refuse_choice("variant", name.text, names);
    variants.insert(name.text);
  }
  return [seeds, variants](const Record& record) {
    return (!seeds || seeds->index_of(record.seed)) &&
           (variants.empty() || variants.contains(record.variant));
  };
}

}  // namespace e2lab
