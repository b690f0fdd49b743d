#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "src/beam/prices.hpp"

namespace e2lab {

/// The chain of docs/methods.md, in floating point and from a board alone. Each colour must have a
/// class of its own, and lie either inside the frame or not.
class PlainChain {
 public:
  using Message = std::array<double, max_colour + 1>;

  PlainChain(const Puzzle& puzzle, const Board& start, const std::vector<int>& order, Board board,
             int filled)
      : puzzle_(puzzle),
        start_(start),
        board_(std::move(board)),
        unused_(puzzle.unused_pieces(board_)),
        prices_(prices_of(puzzle, built_in_prices)),
        next_(filled < std::ssize(order) ? order[filled] : -1) {
    std::vector<int> cells(order.begin() + filled, order.end());
    for (int cell = 0; cell < puzzle.grid.cells(); ++cell) {
      if (board_[cell] == no_piece && std::ranges::count(cells, cell) == 0) cells.push_back(cell);
    }
    for (const int cell : cells) {
      if (!in_tree_.contains(cell) && (cell == next_ || is_beside(cell, false))) grow_tree(cell);
    }
  }

  /// The logarithms of all factors but the next cell's, and of the messages that this gets for the
  /// colours of `code`.
  double logs_with(Code code) {
    logs_ = 0;
    for (const int root : roots_) {
      if (root != next_) message_of(root, -1);
    }
    for (const int side : children_[next_]) {
      const Message message = message_of(puzzle_.grid.neighbour(next_, side), opposite(side));
      logs_ += std::log(message[puzzle_.sides(code)[side]]);
    }
    return logs_;
  }

 private:
  [[nodiscard]] bool is_beside(int cell, bool given) const {
    return std::ranges::any_of(std::array{0, 1, 2, 3}, [&](int side) {
      const int other = puzzle_.grid.neighbour(cell, side);
      return other >= 0 && board_[other] != no_piece && (start_[other] != no_piece) == given;
    });
  }

  void grow_tree(int root) {
    roots_.push_back(root);
    in_tree_.insert(root);
    std::vector<int> tree{root};
    for (std::size_t at = 0; at < tree.size(); ++at) {
      const int cell = tree[at];
      for (int side = 0; side < 4; ++side) {
        const int other = puzzle_.grid.neighbour(cell, side);
        if (other < 0 || board_[other] != no_piece || in_tree_.contains(other)) continue;
        const bool joins = is_beside(other, false) ||
                           (is_beside(other, true) && (cell == root || is_beside(cell, false)));
        if (!joins || (cell == next_ && children_[cell].size() == 2)) continue;
        children_[cell].push_back(side);
        in_tree_.insert(other);
        tree.push_back(other);
      }
    }
  }

  /// Of the unused sides that lie along the rim as that side of the cell does, or do not.
  [[nodiscard]] double share(int cell, int side, Colour colour) const {
    const auto along_rim = [](int outward, int own) {
      return ((outward >> ((own + 1) % 4) | outward >> ((own + 3) % 4)) & 1) != 0;
    };
    double all = 0;
    double alike = 0;
    for (const int piece : unused_) {
      const Sides& sides = puzzle_.pieces[piece];
      for (int own = 0; own < 4; ++own) {
        if (sides[own] == grey ||
            along_rim(grey_sides(sides), own) != along_rim(puzzle_.grid.outward_sides(cell), side))
          continue;
        ++all;
        alike += sides[own] == colour ? 1 : 0;
      }
    }
    return alike / all;
  }

  [[nodiscard]] double tilt(int piece) const {
    double sum = 0;
    double count = 0;
    for (const int other : puzzle_.unused_pieces(start_)) {
      if (std::ranges::count(puzzle_.pieces[other], grey) !=
          std::ranges::count(puzzle_.pieces[piece], grey))
        continue;
      sum += prices_[other];
      ++count;
    }
    return std::min(4.0, std::exp(1.9 * (prices_[piece] - sum / count)));
  }

  Message message_of(int cell, int parent_side) {
    std::map<int, Message> from_children;
    for (const int side : children_[cell])
      from_children[side] = message_of(puzzle_.grid.neighbour(cell, side), opposite(side));
    std::map<int, Colour> known;
    double promise = 1;
    for (int side = 0; side < 4; ++side) {
      const int other = puzzle_.grid.neighbour(cell, side);
      if (other < 0 || board_[other] == no_piece) continue;
      known[side] = puzzle_.sides(board_[other])[opposite(side)];
      promise *= share(cell, side, known[side]);
    }
    Message message;
    message.fill(1);
    if (promise == 0) return message;

    Message sums{};
    double placements = 0;
    std::set<Sides> seen;
    for (const int piece : unused_) {
      for (int turns = 0; turns < 4; ++turns) {
        if (!puzzle_.allows(Rules::legal, cell, code_of(piece, turns))) continue;
        ++placements;
        const Sides sides = puzzle_.sides(code_of(piece, turns));
        if (!seen.insert(sides).second) continue;
        double weight = 1 / promise;
        for (const auto& [side, colour] : known) weight *= sides[side] == colour ? 1 : 0;
        for (const auto& [side, child] : from_children) weight *= child[sides[side]];
        if (weight > 0) sums[parent_side < 0 ? 0 : sides[parent_side]] += weight * tilt(piece);
      }
    }
    const double breaking = known.size() > 1 ? 0.2 : 0.15;
    const double all = std::accumulate(sums.begin(), sums.end(), 0.0) / placements + breaking;
    logs_ += std::log(all / (1 + breaking));
    for (int colour = 1; colour <= puzzle_.colours() && parent_side >= 0; ++colour) {
      const double fitting =
          sums[colour] == 0 ? 0 : sums[colour] / placements / share(cell, parent_side, colour);
      message[colour] = std::min(16.0, (fitting + breaking) / all);
    }
    return message;
  }

  const Puzzle& puzzle_;
  const Board& start_;
  Board board_;
  std::vector<int> unused_;
  std::vector<double> prices_;
  int next_;
  std::set<int> in_tree_;
  std::vector<int> roots_;
  std::map<int, std::vector<int>> children_;  // by cell: the sides toward them
  double logs_ = 0;
};

}  // namespace e2lab
