#include "src/formats/placements.hpp"

#include <algorithm>
#include <set>

#include "src/formats/official.hpp"
#include "src/formats/placement_readings.hpp"
#include "src/puzzle/score.hpp"
#include "src/util/error.hpp"

namespace e2lab {
namespace {

using Told = PlacementTable::Told;

/// A reading with what speaks for and against it.
struct Candidate : PlacementReading {
  Candidate(PlacementReading reading, const Puzzle& puzzle, const Edges& clues)
      : PlacementReading(std::move(reading)),
        edges(puzzle.edges(board)),
        matches(score(puzzle.grid, edges)) {
    seams = matches + static_cast<int>(breaks(puzzle.grid, edges).size());
    std::vector<bool> used(board.size());
    for (int cell = 0; cell < puzzle.grid.cells(); ++cell) {
      if (board[cell] == no_piece) continue;
      const bool on_rim = puzzle.grid.outward_sides(cell) != 0;
      const bool fits = puzzle.allows(Rules::legal, cell, board[cell]);
      ++placed;
      rim += on_rim ? 1 : 0;
      grey_rim += on_rim && fits ? 1 : 0;
      faults += !fits || used[piece_of(board[cell])] ? 1 : 0;
      used[piece_of(board[cell])] = true;
      held += edges[cell] == clues[cell] ? 1 : 0;
    }
    for (const auto& [cell, code] : puzzle.pins) {
      if (edges[cell] != puzzle.sides(code) && (board[cell] != no_piece || used[piece_of(code)]))
        ++clashes;
    }
  }

  Edges edges;
  int matches;
  int seams = 0;
  int placed = 0;
  int rim = 0;
  int grey_rim = 0;
  int faults = 0;
  int held = 0;     // pins, or official clues
  int clashes = 0;  // with the puzzle's pins
};
using Candidates = std::vector<Candidate>;

/// Keeps those that pass, unless none does.
template <class Test>
void prefer(Candidates& candidates, const Test& passes) {
  if (std::ranges::any_of(candidates, passes)) std::erase_if(candidates, std::not_fn(passes));
}

template <class Measure>
void prefer_most(Candidates& candidates, const Measure& measure, int slack = 0) {
  const int most = std::invoke(measure, *std::ranges::max_element(candidates, {}, measure));
  prefer(candidates, [&](const Candidate& candidate) {
    return std::invoke(measure, candidate) >= most - slack;
  });
}

/// How far a reading is from rows that count from the top, and turns that are just that.
int oddness(const Candidate& candidate) {
  const std::string text = candidate.columns.text();
  // Two dialects that are known to be in use.
  if (text == "column:0,row:0:bottom,turn:cw" || text == "row:0,column:0,piece:1,turn:cw+1")
    return 0;
  return (text.find("bottom") != std::string::npos ? 1 : 0) +
         (text.find('+') != std::string::npos ? 1 : 0);
}

/// Whether they are one whole board, turned: nothing in the board itself can choose among those.
bool differ_by_turns(const Candidates& candidates, Grid grid) {
  return std::ranges::all_of(candidates, [&](const Candidate& candidate) {
    for (int quarters = 0; quarters < 4; quarters += grid.width == grid.height ? 1 : 2) {
      if (turned_board(grid, candidates[0].board, quarters) == candidate.board)
        return candidate.placed == grid.cells();
    }
    return false;
  });
}

void weigh_evidence(Candidates& candidates, Told told, int clues) {
  prefer(candidates, [](const Candidate& candidate) { return candidate.unlike_shown == 0; });
  if (std::ranges::count(candidates, 0, &Candidate::faults) == 0) {
    // An illegal board, or none: it must be mostly right to be believed.
    prefer_most(candidates, [](const Candidate& candidate) {
      return candidate.matches + 2 * candidate.grey_rim;
    });
    const Candidate& best = candidates[0];
    const bool believed = 2 * (best.matches + 2 * best.grey_rim) > best.seams + 2 * best.rim &&
                          best.seams >= best.placed;
    if (!believed && told != Told::by_hand)
      refuse(
          "no reading of its columns gives a grey rim and each piece once. Is --puzzle its "
          "author's piece list? If so, name the columns with --columns");
  }
  prefer(candidates, [](const Candidate& candidate) { return candidate.faults == 0; });
  prefer(candidates, [](const Candidate& candidate) { return candidate.clashes == 0; });
  prefer(candidates, [&](const Candidate& candidate) {
    return clues > 0 && candidate.held == std::min(candidate.placed, clues);
  });
  const Candidate& best = *std::ranges::max_element(candidates, {}, &Candidate::matches);
  if (2 * best.matches > best.seams) prefer_most(candidates, &Candidate::matches, 3);
}

void follow_conventions(Candidates& candidates, Told told, Grid grid) {
  if (differ_by_turns(candidates, grid)) {
    prefer_most(candidates, &Candidate::held);
    prefer_most(candidates, [](const Candidate& candidate) { return -oddness(candidate); });
  }
  if (told == Told::nothing) return;
  // Named columns count rows from the top and turn clockwise, unless the evidence says otherwise.
  prefer(candidates, [](const Candidate& candidate) {
    return std::ranges::all_of(candidate.columns, [](const ColumnUse& column) {
      return !column.from_bottom.value_or(false) &&
             column.turning.value_or(ColumnUse::Turning()) == ColumnUse::Turning();
    });
  });
  if (told == Told::by_hand)
    prefer(candidates, [](const Candidate& candidate) {
      return candidate.columns.text().find("bottom") == std::string::npos;
    });
}

}  // namespace

Board read_placements(const PlacementTable& table, const Puzzle& puzzle,
                      const ReadOptions& options) {
  const Grid grid = puzzle.grid;
  if (table.grid != Grid{} && table.grid != grid)
    refuse("the board is {}x{}, but its puzzle is {}x{}; give the right one with --puzzle",
           table.grid.width, table.grid.height, grid.width, grid.height);
  const Edges clues =
      puzzle.pins.empty() ? official_clues(puzzle) : puzzle.edges(puzzle.pinned_board());
  Candidates candidates;
  for (PlacementReading& reading : placement_readings(table, puzzle))
    candidates.emplace_back(std::move(reading), puzzle, clues);
  if (candidates.empty()) {
    refuse(
        "its {} lines of {} numbers are neither a piece list nor placements on a {}x{} board, each "
        "in a cell of its own. "
        "Is it cut short, or are --puzzle or --columns wrong?",
        table.values.empty() ? 0 : table.values[0].size(), table.columns.size(), grid.width,
        grid.height);
  }
  weigh_evidence(candidates, table.told,
                 grid.cells() - static_cast<int>(std::ranges::count(clues, Sides{})));
  follow_conventions(candidates, table.told, grid);

  const Candidate& chosen = candidates[0];
  for (const Candidate& other : candidates) {
    if (other.edges != chosen.edges)
      refuse(
          "nothing tells its column order and numbering: it reads as '{}' and as '{}'. Say which "
          "with --columns, and "
          "give its author's piece list with --puzzle",
          chosen.columns.text(), other.columns.text());
  }
  if (chosen.columns.text() != options.placement_columns.text())
    options.warn(
        fmt::format("read its columns as {}; --columns settles it", chosen.columns.text()));
  return chosen.board;
}

}  // namespace e2lab
