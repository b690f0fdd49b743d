#pragma once

#include <algorithm>
#include <utility>

#include "src/puzzle/puzzle.hpp"

namespace e2lab::bench {

/// The baseline for the exact search: depth first along the shorter side, with candidates listed by
/// their upper and left colours, and one corner piece fixed on a square. It takes a puzzle with no
/// pins and no equal pieces.
class PlainSearch {
 public:
  explicit PlainSearch(const Puzzle& puzzle)
      : grid_{std::min(puzzle.grid.width, puzzle.grid.height),
              std::max(puzzle.grid.width, puzzle.grid.height)},
        colours_(puzzle.colours() + 1),
        starts_(4 * colours_ * colours_ + 1) {
    std::vector<std::pair<int, Candidate>> listed;
    bool corner_is_fixed = false;
    for (int code = 0; code < 4 * grid_.cells(); ++code) {
      const auto [up, right, down, left] = puzzle.sides(code);
      const bool first_corner = up == grey && left == grey && grid_.width == grid_.height;
      if (first_corner && std::exchange(corner_is_fixed, true)) continue;
      listed.push_back({table_for(right == grey, down == grey) + up * colours_ + left,
                        {static_cast<std::uint16_t>(piece_of(code)), right,
                         static_cast<std::uint16_t>(down * colours_)}});
    }
    std::ranges::stable_sort(listed, {}, [](const auto& entry) { return entry.first; });
    for (const auto& [list, candidate] : listed) {
      candidates_.push_back(candidate);
      ++starts_[list + 1];
    }
    for (std::size_t list = 1; list < starts_.size(); ++list) starts_[list] += starts_[list - 1];
  }

  struct Count {
    std::uint64_t solutions = 0;
    std::uint64_t placements = 0;
  };

  [[nodiscard]] Count count() const {
    struct Cell {
      const Candidate* next;
      const Candidate* end;
      const std::uint32_t* starts;
      std::uint32_t up;  // scaled, as in a candidate
    };
    // A line more than the board has takes the last line's colours.
    std::vector<Cell> cells(grid_.cells() + grid_.width);
    for (int cell = 0; cell < grid_.cells(); ++cell) {
      const int outward = grid_.outward_sides(cell);
      cells[cell].starts = &starts_[table_for((outward & 2) != 0, (outward & 4) != 0)];
    }
    std::array<bool, max_side * max_side> used{};
    const Candidate* const all = candidates_.data();
    const std::ptrdiff_t below = grid_.width;
    Cell* const first = cells.data();
    Cell* const last = first + grid_.cells() - 1;
    Count found;
    Cell* cell = first;
    const Candidate* next = all + cell->starts[0];
    const Candidate* end = all + cell->starts[1];
    for (;;) {
      while (next < end && used[next->piece]) ++next;
      if (next == end) {
        if (cell-- == first) break;
        next = cell->next;
        end = cell->end;
        used[next[-1].piece] = false;
        continue;
      }
      const Candidate placed = *next++;
      ++found.placements;
      if (cell == last) {
        ++found.solutions;
        continue;
      }
      used[placed.piece] = true;
      cell->next = next;
      cell->end = end;
      cell[below].up = placed.down;
      ++cell;
      const std::uint32_t* list = cell->starts + cell->up + placed.right;
      next = all + list[0];
      end = all + list[1];
    }
    if (grid_.width == grid_.height) found.solutions *= 4;
    return found;
  }

 private:
  struct Candidate {
    std::uint16_t piece;
    std::uint16_t right;
    std::uint16_t down;  // times the colours
  };

  [[nodiscard]] int table_for(bool last_in_line, bool last_line) const {
    return ((last_in_line ? 1 : 0) + (last_line ? 2 : 0)) * colours_ * colours_;
  }

  Grid grid_;
  int colours_;
  std::vector<std::uint32_t> starts_;
  std::vector<Candidate> candidates_;
};

}  // namespace e2lab::bench
