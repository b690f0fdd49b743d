#pragma once

#include "src/exact/region.hpp"
#include "src/exact/tree.hpp"
#include "src/search/machine.hpp"

namespace e2lab {

/// No machine gets through more nodes than this.
inline constexpr double hopeless_nodes = 1e18;

/// All the fills of a region with at most a number of breaks, cut into parts that can be searched
/// in any order. The cut depends on nothing but the region and that number.
class Level {
 public:
  Level(const Region& region, int allowance, const Machine& machine);

  /// Estimated, at first roughly. With breaks it is only a lower bound once it is past
  /// `hopeless_nodes`.
  [[nodiscard]] TreeSize size() const { return size_; }
  /// False if it has too many pieces on offer to be searched at all.
  [[nodiscard]] bool searchable() const { return searchable_; }
  /// How many fills each that it finds stands for: itself, and turns of the whole board.
  [[nodiscard]] int turns() const { return turns_; }

  /// How many walkers fit in the machine's memory and threads; at least one. Call after `cut`.
  [[nodiscard]] std::size_t most_walkers() const;

  /// Takes longer to estimate the size, and to choose the cheapest order of cells.
  void plan();
  /// Plans, and must come before any search. Returns how many parts there are.
  std::size_t cut();

  /// Searches parts on one thread.
  class Walker {
   public:
    /// Returns false to end the part.
    using Found = std::function<bool(const Board&)>;

    struct Outcome {
      std::uint64_t nodes;
      bool whole;
      Board deepest;  ///< empty if breaks are allowed
    };

    explicit Walker(const Level& level) : level_(level), trees_(level.forest_.size()) {}
    Outcome search(std::size_t part, const Found& found, const Tree::Poll& poll);

   private:
    const Level& level_;
    Forest trees_;
  };

 private:
  struct Part {
    std::size_t tree, first, end;
  };

  void choose_scan();
  [[nodiscard]] std::size_t at_once(std::size_t bytes_each) const;

  const Region& region_;
  int allowance_;
  Machine machine_;
  bool planned_ = false;
  Forest forest_;
  std::vector<double> tree_nodes_;
  TreeSize size_;
  bool searchable_ = true;
  int turns_ = 1;
  std::vector<Paths> tops_;  // by tree: the paths from which its parts grow
  std::uint64_t top_nodes_ = 0;
  std::vector<Part> parts_;
};

}  // namespace e2lab
