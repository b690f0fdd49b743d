#include "src/exact/tree.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "src/util/random.hpp"

namespace e2lab {
namespace {

/// Paths that each stand for `weight` paths of the tree.
struct Sample {
  Paths paths;
  double weight;
};

struct Weighed {
  Paths paths;
  std::vector<double> weights;

  /// Takes them at even steps through their weights, which keeps every family.
  [[nodiscard]] Sample thinned(std::size_t size, Random& random) const {
    size = std::min(size, paths.count);
    Sample sample{{paths.length},
                  std::accumulate(weights.begin(), weights.end(), 0.0) / static_cast<double>(size)};
    double ahead = (random.fraction() * 0.98 + 0.01) * sample.weight;
    for (std::size_t i = 0; i < paths.count; ++i) {
      for (ahead -= weights[i]; ahead < 0; ahead += sample.weight) sample.paths.add(paths[i]);
    }
    return sample;
  }
};

}  // namespace

TreeSize estimate_size(Tree& tree, std::size_t sample, double enough) {
  Random random(sample);
  TreeSize size;
  std::vector<Sample> layer = {{Paths::root(), 1}};
  for (int length = 1; length <= tree.depth(); ++length) {
    std::map<int, Weighed> by_breaks;
    for (const Sample& parents : layer) {
      const auto note = [&](std::span<const Code> path, int breaks) {
        Weighed& children = by_breaks[breaks];
        children.paths.length = length;
        children.paths.add(path);
        children.weights.push_back(parents.weight);
        return true;
      };
      size.nodes += parents.weight *
                    static_cast<double>(tree.walk(parents.paths, length, note, Tree::never).nodes);
    }
    if (size.nodes > enough) return size;
    layer.clear();
    for (const auto& [breaks, children] : by_breaks)
      layer.push_back(children.thinned(sample, random));
  }
  for (const Sample& fills : layer)
    size.fills += fills.weight * static_cast<double>(fills.paths.count);
  return size;
}

}  // namespace e2lab
