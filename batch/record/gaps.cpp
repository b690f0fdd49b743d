#include "batch/record/gaps.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "batch/record/run_space.hpp"
#include "src/util/error.hpp"

namespace e2lab {

void for_each_gap(const Catalog& catalog, std::vector<std::uint64_t> stored,
                  const std::function<void(const Record&)>& missing) {
  std::map<std::string, int> latest;
  for (const VariantEntry& variant : catalog.variants)
    latest[variant.name] = std::max(latest[variant.name], variant.revision);
  std::set<std::string> plans;
  for (const Launch& launch : catalog.launches) {
    if (launch.plan.empty() || !plans.insert(launch.plan).second) continue;
    const RunSpace space =
        at_place("a stored plan", [&] { return RunSpace::from_json(launch.plan); });
    if (!std::ranges::is_sorted(stored)) std::ranges::sort(stored);
    const auto known = std::ssize(stored);
    for (std::uint64_t index = 0; index < space.size(); ++index) {
      const RunSpace::Point point = space.point(index);
      const Record wanted = space.key(point);
      if (!space.holds(point) || wanted.revision < latest[wanted.variant] ||
          std::binary_search(stored.begin(), stored.begin() + known, wanted.place()))
        continue;
      stored.push_back(wanted.place());  // so that plans which overlap name it once
      missing(wanted);
    }
  }
}

}  // namespace e2lab
