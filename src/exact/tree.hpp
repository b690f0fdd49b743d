#pragma once

#include <functional>
#include <memory>
#include <span>

#include "src/puzzle/puzzle.hpp"

namespace e2lab {

/// A path is the placements in the first cells of a tree's order. These all have one length.
struct Paths {
  [[nodiscard]] std::span<const Code> operator[](std::size_t index) const {
    return std::span(codes).subspan(index * length, length);
  }
  void add(std::span<const Code> path) {
    codes.insert(codes.end(), path.begin(), path.end());
    ++count;
  }
  /// The one path from which a tree grows.
  static Paths root() { return {0, 1}; }

  int length = 0;
  std::size_t count = 0;
  std::vector<Code> codes;
};

/// The ways to fill a region in one order of cells, within some allowance of breaks. An object
/// serves one thread.
class Tree {
 public:
  /// Returns false to end the walk.
  using Visit = std::function<bool(std::span<const Code> path, int breaks)>;
  /// Asked many times a second, and at the same points on every machine, with the walk's nodes.
  /// Returns true to end the walk.
  using Poll = std::function<bool(std::uint64_t nodes)>;

  struct Walked {
    std::uint64_t nodes = 0;    ///< placements
    bool whole = true;          ///< nothing ended it early
    std::vector<Code> deepest;  ///< the first of its longest paths, if they can have no breaks
  };

  virtual ~Tree() = default;

  [[nodiscard]] virtual std::unique_ptr<Tree> copy() const = 0;
  /// The most memory that a copy takes.
  [[nodiscard]] virtual std::size_t bytes() const = 0;
  [[nodiscard]] virtual const std::vector<int>& order() const = 0;
  /// Visits, in a fixed order, each path of `length` that extends one of `starts` and that no bound
  /// rules out. `starts` come from an earlier walk.
  virtual Walked walk(const Paths& starts, int length, const Visit& visit, const Poll& poll) = 0;

  [[nodiscard]] int depth() const { return static_cast<int>(order().size()); }
  static bool never(std::uint64_t /*nodes*/) { return false; }
};

/// Trees that hold between them every fill within an allowance.
using Forest = std::vector<std::unique_ptr<Tree>>;

struct TreeSize {
  double nodes = 0;
  double fills = 0;  ///< 0 also if there are too few for a sample to meet one
};

/// Estimates a tree from a seeded sample of each depth (Knuth, 1975). The sample has up to
/// `sample` paths for each number of breaks (Chen, 1992), since the few with few breaks have most
/// descendants. It stops once the nodes pass `enough`.
TreeSize estimate_size(Tree& tree, std::size_t sample, double enough);

}  // namespace e2lab
