#include "batch/record/gaps.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "batch/record/run_space.hpp"

namespace e2lab {

void for_each_planned(const Catalog& catalog, std::vector<std::uint64_t> stored,
                      const std::function<void(const Record&, bool is_stored)>& visit) {
  std::map<std::string, int> latest;
  for (const VariantEntry& variant : catalog.variants)
    latest[variant.name] = std::max(latest[variant.name], variant.revision);
  std::ranges::sort(stored);
  std::set<std::string> plans;
  std::vector<std::uint64_t> visited;  // as plans may overlap
  for (const Launch& launch : catalog.launches) {
    if (launch.plan.empty() || !plans.insert(launch.plan).second) continue;
    const RunSpace space = RunSpace::from_json(launch.plan);
    std::ranges::sort(visited);
    const auto earlier = std::ssize(visited);
    for (std::uint64_t index = 0; index < space.size(); ++index) {
      const RunSpace::Point point = space.point(index);
      const Record wanted = space.key(point);
      if (!space.holds(point) || wanted.revision < latest[wanted.variant] ||
          std::binary_search(visited.begin(), visited.begin() + earlier, wanted.identity()))
        continue;
      visit(wanted, std::ranges::binary_search(stored, visited.emplace_back(wanted.identity())));
    }
  }
}

}  // namespace e2lab
