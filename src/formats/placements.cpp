#include "src/formats/placements.hpp"

#include <algorithm>
#include <map>

#include "src/formats/official.hpp"
#include "src/puzzle/score.hpp"
#include "src/util/error.hpp"

namespace e2lab {
namespace {

using Told = PlacementTable::Told;

/// Programs that are known to turn otherwise than clockwise, or to count rows from the bottom.
constexpr std::array<std::string_view, 4> known_dialects = {
    "column:0,row:0:bottom,turn:cw", "row:0,column:0,piece:1,turn:cw+1",
    "piece:0,column:0,row:0,turn:ccw", "piece:1,column:0,row:0,turn:ccw"};

/// One way to understand a table, with what speaks for and against it.
struct Candidate {
  /// Whether its rim or its seams fit too well for chance.
  [[nodiscard]] bool proven() const {
    return (rim >= 4 && 8 * grey_rim >= 7 * rim) || (seams >= 12 && 3 * matches >= 2 * seams);
  }

  Columns columns;          // with every detail set
  bool flipped = false;     // rows count from the bottom, though nobody said so
  bool as_written = false;  // neither that, nor do turns go otherwise than clockwise
  bool in_dialect = false;
  int oddness = 0;
  Board board;
  Edges edges;
  std::string error;  // about a line that has no cell of its own
  int faults = 0;
  int unlike_shown = 0;
  int rim = 0;
  int grey_rim = 0;
  int seams = 0;
  int matches = 0;
  int clues_held = 0;      // pins, or else official clues
  int clues_in_place = 0;  // the same, in any rotation
};
using Candidates = std::vector<Candidate>;

/// Adds each numbering, row direction and turning that the columns leave open.
void add_choices(const Columns& columns, Candidates& choices) {
  for (int choice = 0; choice < 64; ++choice) {
    // Its bits: the turning, the rows' direction, the first piece, and the first row and column.
    int unused_bits = choice;
    const auto bits = [&](int mask) {
      unused_bits &= ~mask;
      return choice & mask;
    };
    Candidate made{columns, (choice & 8) != 0, choice % 16 == 0};
    for (auto& [role, base, from_bottom, turning] : made.columns) {
      if (role == Role::turn && !turning) turning = {bits(4) == 0, bits(3)};
      if (role == Role::row && !from_bottom) from_bottom = bits(8) != 0;
      if (role != Role::turn && !base) base = bits(role == Role::piece ? 16 : 32) != 0 ? 1 : 0;
    }
    if (unused_bits != 0) continue;
    made.in_dialect = std::ranges::count(known_dialects, made.columns.text()) > 0;
    made.oddness = made.in_dialect ? 0 : (made.flipped ? 1 : 0) + (choice % 4 != 0 ? 1 : 0);
    choices.push_back(std::move(made));
  }
}

/// Every choice of roles and details that the table leaves open.
Candidates choices_for(const PlacementTable& table, Grid grid) {
  using enum Role;
  std::vector<std::vector<Role>> layouts = {{piece, row, column, turn}, {piece, cell, turn}};
  // Without a piece or a place, the lines' order gives it.
  if (table.length == grid.cells())
    layouts.insert(layouts.end(), {{piece, turn}, {cell, turn}, {row, column, turn}});
  Candidates choices;
  for (std::vector<Role>& roles : layouts) {
    for (bool more = roles.size() == table.columns.size(); more;
         more = std::ranges::next_permutation(roles).found) {
      Columns columns = table.columns;
      for (std::size_t i = 0; i < roles.size(); ++i) {
        if (columns[i].role == unused) columns[i].role = roles[i];
      }
      if (std::ranges::equal(columns, roles, {}, &ColumnUse::role)) add_choices(columns, choices);
    }
  }
  return choices;
}

/// What an entry places, or else `error` says why it cannot.
Pin place_entry(const PlacementTable::Entry& entry, const Columns& columns, Grid grid,
                std::string& error) {
  const auto& [line, index, values, shown] = entry;
  int piece = index;
  int cell = columns.find(Role::cell) >= 0 || columns.find(Role::row) >= 0 ? 0 : index;
  int turns = 0;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const auto& [role, base, from_bottom, turning] = columns[i];
    const int written = values[i];
    const bool degrees = role == Role::turn && written % 90 == 0 && std::abs(written) <= 360;
    const int value =
        degrees ? written / 90 & 3 : written - base.value_or(role == Role::turn ? 0 : 1);
    const int count = role == Role::row      ? grid.height
                      : role == Role::column ? grid.width
                      : role == Role::turn   ? 5
                                             : grid.cells();
    if (value < 0 || value >= count) {
      error = fmt::format("line {}: {} is out of range for {}", line, written,
                          Columns{columns[i]}.text());
      return {};
    }
    if (role == Role::piece) piece = value;
    if (role == Role::cell || role == Role::column) cell += value;
    if (role == Role::row)
      cell += grid.width * (from_bottom == true ? grid.height - 1 - value : value);
    const auto [clockwise, offset] = turning.value_or(ColumnUse::Turning{});
    if (role == Role::turn) turns = ((clockwise ? value : -value) + offset) & 3;
  }
  return {cell, code_of(piece, turns)};
}

/// Fills in its board and the evidence; but no edges, if more than a few lines make no sense.
void try_out(Candidate& it, const PlacementTable& table, const Puzzle& puzzle, const Edges& clues) {
  const Grid grid = puzzle.grid;
  it.board.assign(grid.cells(), no_piece);
  std::vector<int> line_in(grid.cells());
  std::vector<int> uses(grid.cells());
  std::size_t errors = 0;
  for (const PlacementTable::Entry& entry : table.entries) {
    std::string error;
    const auto [cell, code] = place_entry(entry, it.columns, grid, error);
    if (error.empty() && it.board[cell] != no_piece)
      error = fmt::format("lines {} and {} both put a piece on {}", line_in[cell], entry.line,
                          grid.describe(cell));
    if (!error.empty()) {
      if (++errors > 1 + table.entries.size() / 8) return;
      it.error = error;
      ++it.faults;
      continue;
    }
    it.board[cell] = code;
    line_in[cell] = entry.line;
    const Sides sides = puzzle.sides(code);
    const bool fits = puzzle.allows(Rules::legal, cell, code);
    it.faults += ++uses[piece_of(code)] > 1 || !fits ? 1 : 0;
    it.unlike_shown += entry.shown.value_or(sides) != sides ? 1 : 0;
    it.rim += grid.ring_of(cell) == 0 ? 1 : 0;
    it.grey_rim += grid.ring_of(cell) == 0 && fits ? 1 : 0;
    it.clues_held += sides == clues[cell] ? 1 : 0;
    it.clues_in_place += smallest_turn(sides) == smallest_turn(clues[cell]) ? 1 : 0;
  }
  it.edges = puzzle.edges(it.board);
  it.matches = score(grid, it.edges);
  it.seams = it.matches + static_cast<int>(breaks(grid, it.edges).size());
}

void weigh_evidence(Candidates& candidates, Told told) {
  prefer(candidates, [](const Candidate& each) { return each.unlike_shown == 0; });
  // One mistyped clue is no reason to turn or mirror what was named.
  if (told != Told::nothing)
    prefer(candidates, [](const Candidate& each) { return each.as_written || each.proven(); });
  if (std::ranges::count(candidates, 0, &Candidate::faults) == 0) {
    const auto fit = [](const Candidate& each) {
      return std::pair(each.matches + 2 * each.grey_rim, each.error.empty());
    };
    const Candidate best = std::ranges::max(candidates, {}, fit);
    if (!best.error.empty() && (best.proven() || told != Told::nothing)) refuse("{}", best.error);
    if (!best.proven() && told != Told::by_hand)
      refuse(
          "no reading of its columns gives a grey rim and each piece once. Is --puzzle its "
          "author's piece list? If so, name the columns with --columns");
    prefer(candidates, [&](const Candidate& each) { return fit(each) == fit(best); });
  }
  prefer(candidates, [](const Candidate& each) { return each.faults == 0; });
  const Candidate best = std::ranges::max(candidates, {}, &Candidate::matches);
  if (2 * best.matches > best.seams)
    prefer(candidates, [&](const Candidate& each) { return each.matches >= best.matches - 3; });
  if (told != Told::nothing) prefer(candidates, std::mem_fn(&Candidate::as_written));
}

/// Known clues tell a file's columns and numbering. They never turn or mirror it, as people do
/// turn clues on purpose; only all of them together can show that it is in a known dialect.
void recognise_clues(Candidates& candidates, const PlacementTable& table, const Edges& clues,
                     bool official) {
  const auto known = std::ssize(clues) - std::ranges::count(clues, Sides{});
  const auto shared = std::min(known, std::ssize(table.entries));
  if (table.told != Told::nothing)
    return prefer(candidates, [&](const Candidate& each) { return each.clues_in_place == shared; });
  const auto holds = [&](const Candidate& each) {
    return each.clues_held == shared && !each.flipped;
  };
  const auto shows = [&](const Candidate& each) {
    return holds(each) && (each.as_written || (each.in_dialect && shared == known));
  };
  // On a small board, some reading meets a single pin by chance.
  if (shared >= (official ? 1 : 2) && std::ranges::any_of(candidates, shows))
    prefer(candidates, holds);
}

/// Nothing in a whole square board tells which side is its top. Among its turns, the plainest
/// reading stands, unless another holds more clues.
void choose_among_turns(Candidates& candidates, Grid grid) {
  const Candidate first = candidates[0];
  const auto is_turn = [&](const Candidate& each) {
    return each.board == first.board || each.board == turned_board(grid, first.board, 1) ||
           each.board == turned_board(grid, first.board, 3);
  };
  if (grid.width != grid.height || std::ranges::count(first.board, no_piece) > 0 ||
      !std::ranges::all_of(candidates, is_turn))
    return;
  const int held = std::ranges::max(candidates, {}, &Candidate::clues_held).clues_held;
  prefer(candidates, [&](const Candidate& each) {
    return each.oddness == first.oddness && each.clues_held == held;
  });
}

}  // namespace

Board read_placements(const PlacementTable& table, const Puzzle& puzzle,
                      const ReadOptions& options) {
  const Grid grid = puzzle.grid;
  if (table.entries.empty()) return Board(grid.cells(), no_piece);
  const Edges clues =
      puzzle.pins.empty() ? official_clues(puzzle) : puzzle.edges(puzzle.pinned_board());
  Candidates candidates = choices_for(table, grid);
  for (Candidate& each : candidates) try_out(each, table, puzzle, clues);
  std::erase_if(candidates, [](const Candidate& each) { return each.edges.empty(); });
  if (candidates.empty())
    refuse(
        "its {} lines of {} numbers are neither a piece list nor placements on a {}x{} board, each "
        "in a cell of its own. Is it cut short, or are --puzzle or --columns wrong?",
        table.entries.size(), table.columns.size(), grid.width, grid.height);
  weigh_evidence(candidates, table.told);
  recognise_clues(candidates, table, clues, is_official(puzzle));
  std::ranges::stable_sort(candidates, {}, [](const Candidate& each) {
    return std::tuple(each.oddness, -each.clues_in_place, !each.as_written);
  });
  choose_among_turns(candidates, grid);

  const Candidate& chosen = candidates[0];
  const Candidate rival = std::ranges::max(candidates, {}, [&](const Candidate& each) {
    return each.edges == chosen.edges ? -1 : each.clues_held;
  });
  if (rival.edges != chosen.edges)
    refuse(
        "nothing tells its column order and numbering: it reads as '{}' and as '{}'. Say which "
        "with --columns, and give its author's piece list with --puzzle",
        chosen.columns.text(), rival.columns.text());
  const auto numbered = [](const ColumnUse& use) { return use.base || use.role == Role::turn; };
  if (!chosen.as_written || !std::ranges::all_of(table.columns, numbered))
    options.warn(
        fmt::format("read its columns as {}; --columns settles it", chosen.columns.text()));
  return chosen.board;
}

std::vector<Pin> read_hints(const std::vector<Row>& rows, const Puzzle& puzzle,
                            const ReadOptions& options) {
  const Columns usual = Columns::parse("row:1,column:1,piece:1,turn:cw");
  std::vector readings = {usual, Columns::parse("row:1,column:1,piece:1,turn:ccw")};
  if (options.placement_columns.size() == 4 && !options.clues)
    readings.insert(readings.begin(), options.placement_columns);
  std::vector<std::pair<Columns, std::vector<Pin>>> fitting;
  std::map<std::size_t, std::string> faults;  // by how far a reading gets
  for (const Columns& columns : readings) {
    const auto table = placements_in(rows, columns, Told::by_hand);
    std::vector<Pin> pins;
    std::string error;
    for (const PlacementTable::Entry& entry : table->entries) {
      const auto [cell, code] =
          pins.emplace_back(place_entry(entry, table->columns, puzzle.grid, error));
      if (error.empty() && !puzzle.allows(Rules::legal, cell, code))
        error = fmt::format("line {}: the grey sides of piece {} do not match the rim on {}",
                            entry.line, piece_of(code) + 1, puzzle.grid.describe(cell));
      if (!error.empty()) break;
    }
    if (error.empty()) fitting.emplace_back(columns, pins);
    faults.emplace(pins.size(), error);
  }
  if (fitting.empty())
    refuse("{}. A hint is {}, or else anticlockwise; give any other form with --columns",
           faults.rbegin()->second, usual.text());
  const auto& [columns, pins] = fitting[0];
  if (columns != usual || fitting.back().second != pins)
    options.warn(fmt::format("read its hints as {}{}; --columns settles it", columns.text(),
                             fitting.back().second == pins
                                 ? ", as the rim demands"
                                 : ", though the rim allows another reading"));
  return pins;
}

}  // namespace e2lab
