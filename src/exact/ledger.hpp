#pragma once

#include <map>

#include "src/exact/region.hpp"

namespace e2lab {

enum class Goal : std::uint8_t { first, count, all, best };
inline constexpr std::array<std::string_view, 4> goal_names = {"first", "count", "all", "best"};

struct PartCount {
  std::uint64_t nodes = 0;
  std::uint64_t solutions = 0;
  std::uint64_t up_to_turns = 0;
  bool whole = false;

  PartCount& operator+=(const PartCount& other);
  bool operator==(const PartCount&) const = default;
};

/// What an exact search of a board's empty cells has done so far, part by part. Every claim that
/// is made for a search follows from this alone.
struct Ledger {
  /// The `part` of a board that no part found.
  static constexpr std::int64_t given = -2;
  static constexpr std::int64_t from_beam = -1;

  struct LevelCount {
    std::size_t parts = 0;
    std::map<std::size_t, PartCount> begun;

    [[nodiscard]] std::size_t whole_parts() const;
    [[nodiscard]] bool whole() const { return whole_parts() == parts; }
  };

  [[nodiscard]] Region region() const { return Region::of_empty_cells(puzzle, start); }
  [[nodiscard]] bool filled() const;
  /// Those of `board` at the cells that are searched.
  [[nodiscard]] int breaks() const { return region().breaks_in(board); }
  /// No fill has fewer breaks.
  [[nodiscard]] int least_breaks() const;
  /// Whether every solution was counted, or the board is proved best.
  [[nodiscard]] bool complete() const;
  /// The nodes of all levels, and the fills without a break.
  [[nodiscard]] PartCount total() const;

  /// Keeps a board with more pieces, then a higher score, then a lower part.
  void offer(const Board& offered, std::int64_t offered_part);
  /// Adds what another ledger knows. Refuses one of another search.
  void merge(const Ledger& other);

  Puzzle puzzle;
  Board start;
  Goal goal = Goal::first;
  std::map<int, LevelCount> levels;  ///< by the breaks allowed
  /// The best fill; or, where only a perfect one will do and none is known, the largest partial
  /// one.
  Board board;
  std::int64_t part = given;
};

// A ledger as JSON is the progress file of `exact`.

/// Whether text begins as a ledger does.
bool is_ledger_text(std::string_view text);
std::string ledger_text(const Ledger& ledger);
/// Refuses damage, and a later format.
Ledger read_ledger(std::string_view text);

}  // namespace e2lab
