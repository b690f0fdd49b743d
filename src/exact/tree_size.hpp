#pragma once

#include "src/exact/tree.hpp"

namespace e2lab {

struct TreeSize {
  double nodes = 0;
  double fills = 0;  ///< 0 also if there are too few for a sample to meet one
};

/// Estimates a tree from a seeded sample of each depth (Knuth, 1975). The sample has up to
/// `sample` paths for each number of breaks (Chen, 1992), since the few with few breaks have most
/// descendants. It stops once the nodes pass `enough`.
TreeSize estimate_size(Tree& tree, std::size_t sample, double enough);

}  // namespace e2lab
