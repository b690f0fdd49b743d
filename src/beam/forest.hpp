#pragma once

#include <vector>

#include "src/beam/frontier.hpp"
#include "src/beam/link_table.hpp"

namespace e2lab {

/// A cell of the frontier, in its tree.
struct ForestCell {
  int depth;
  LinkKind kind;
  std::vector<int> children;  ///< places in the forest, in the order of their sides
  int slot;                   ///< of its message on the chain's stack
};

/// The frontier once `filled` cells are filled, as trees of cells that touch, each rooted at the
/// one that is filled first. Parents come before their children, and the next cell first of all.
std::vector<ForestCell> frontier_forest(const Frontier& frontier, int filled);

}  // namespace e2lab
