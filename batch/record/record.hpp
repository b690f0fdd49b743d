#pragma once

#include <cmath>
#include <span>
#include <string>
#include <vector>

#include "batch/record/columns.hpp"
#include "batch/record/row_kind.hpp"
#include "src/search/clock.hpp"
#include "src/search/result.hpp"

namespace e2lab {

inline constexpr std::size_t max_name_bytes = 128;

struct StartBoard;

/// A finished run. docs/results.md defines each field. One that it lacks is `missing`, NaN or
/// empty.
struct Record {
  std::string variant;
  std::string puzzle;
  std::int64_t seed = 0;
  std::string rules;
  std::int32_t frame = -1;
  std::int32_t score = 0;
  std::int32_t rim_faults = 0;
  std::int32_t start_score = 0;
  std::int32_t lift = 0;
  std::int64_t iterations = 0;
  std::int64_t last_best_iter = 0;
  double accept_rate = 0;
  double mean_destroy = 0;
  std::int64_t restarts = 0;
  double seconds = 0;
  double iters_per_sec = 0;
  std::string isa;
  std::int32_t revision = 1;
  std::string kind = row_kind::run.name;
  double cpu_seconds = NAN;
  std::int64_t run_id = 0;  ///< for the programs that read the file
  std::string score_check;  ///< "rescored"; "partial" for such a board; "unverified" for none
  /// For a polished board or a staged round: the `board_id` of the whole board that it came from,
  /// and where that stood.
  std::string origin;
  std::string source;
  std::int32_t placed = missing;
  std::int32_t changed = missing;
  std::int32_t near_copy = missing;
  std::int32_t optimal = missing;
  std::int32_t proved_side = missing;

  Board board;  ///< empty only for an imported score
  Board given;
  std::vector<Event> events;
  Tape tape;
  std::vector<RingResult> rings;
  std::vector<std::int16_t> fits;
  std::vector<std::string> proved;

  [[nodiscard]] const RowKind& traits() const { return kind_named(kind); }
  /// "variant 'cas', puzzle 'official', legal rules, seed 1, frame 3".
  [[nodiscard]] std::string describe() const;
  /// The one identity of a run. A file has one row for each, and two rows that share it are
  /// duplicates if their `outcome` is equal, and else in conflict.
  [[nodiscard]] std::uint64_t identity() const;
  /// A hash of all that a repeat must give again: everything but times and the instruction set.
  [[nodiscard]] std::uint64_t outcome() const;
  [[nodiscard]] bool is_bare_score() const { return board.empty(); }
  [[nodiscard]] bool has_whole_board() const { return placed == std::ssize(board); }
  [[nodiscard]] bool is_partial() const { return !is_bare_score() && !has_whole_board(); }
  /// Whether it is a round that can be no find, whatever the other rounds gave.
  [[nodiscard]] bool found_nothing_new() const { return traits().has_yield && near_copy == 1; }
  /// Whether it may be such a round. Format version 3 did not store which were near copies.
  [[nodiscard]] bool may_have_found_nothing_new() const {
    return found_nothing_new() ||
           (traits().has_yield && near_copy == missing && !origin.empty() && score <= start_score);
  }
  /// Higher for a better row. No two are equal, so the best does not depend on their order.
  [[nodiscard]] auto rank() const {
    return std::tuple(!is_partial(), score, !found_nothing_new(), -seed, -frame, run_id);
  }
  /// Its processor time, or the nearest that the row has.
  [[nodiscard]] double core_seconds() const {
    return std::isnan(cpu_seconds) ? seconds : cpu_seconds;
  }

  /// Sets `origin`, `source` and `start_score`.
  void come_from(const StartBoard& start);
  /// Sets `changed` from the board that it came from, and `near_copy` from that and the `others`.
  void compare_with_starts(Grid grid, const Edges& own, const Edges& start,
                           std::span<const Edges> others = {});
  /// Sets the columns that follow from the others, and marks those that it lacks.
  void seal();
};

// These lists are the file format. A new column goes last, and needs a new format version.

template <>
inline constexpr std::tuple columns_of<Record>{
    Column{"variant", &Record::variant, {.width = max_name_bytes}},
    Column{"puzzle", &Record::puzzle, {.width = max_name_bytes}},
    Column{"seed", &Record::seed},
    Column{"rules", &Record::rules, {.width = 8}},
    Column{"frame", &Record::frame},
    Column{"score", &Record::score},
    Column{"rim_faults", &Record::rim_faults},
    Column{"start_score", &Record::start_score},
    Column{"lift", &Record::lift},
    Column{"iterations", &Record::iterations},
    Column{"last_best_iter", &Record::last_best_iter},
    Column{"accept_rate", &Record::accept_rate},
    Column{"mean_destroy", &Record::mean_destroy},
    Column{"restarts", &Record::restarts},
    Column{"seconds", &Record::seconds, {.repeats = false}},
    Column{"iters_per_sec", &Record::iters_per_sec, {.repeats = false}},
    Column{"isa", &Record::isa, {.width = 8, .repeats = false}},
    Column{"revision", &Record::revision, {.since = 2}},
    Column{"kind", &Record::kind, {.width = 8, .since = 3}},
    Column{"cpu_seconds", &Record::cpu_seconds, {.since = 3, .repeats = false}},
    Column{"run_id", &Record::run_id, {.since = 3, .repeats = false}},
    Column{"score_check", &Record::score_check, {.width = 16, .since = 3, .repeats = false}},
    Column{"origin", &Record::origin, {.width = 16, .since = 3}},
    Column{"source", &Record::source, {.width = max_name_bytes, .since = 3, .repeats = false}},
    Column{"placed", &Record::placed, {.since = 4, .repeats = false}},
    Column{"changed", &Record::changed, {.since = 4, .repeats = false}},
    Column{"near_copy", &Record::near_copy, {.since = 4, .repeats = false, .is_flag = true}},
    Column{"optimal", &Record::optimal, {.since = 4, .repeats = false, .is_flag = true}},
    Column{"proved_side", &Record::proved_side, {.since = 4, .repeats = false}}};

/// The parts of a record whose length varies.
inline constexpr std::tuple record_lists{
    Column{"boards", &Record::board},
    Column{"given", &Record::given},
    Column{"events", &Record::events},
    Column{"tape", &Record::tape, {.repeats = false}},
    Column{"rings", &Record::rings},
    Column{"fits", &Record::fits},
    Column{"proved", &Record::proved, {.since = 4, .repeats = false}}};

template <>
inline constexpr std::tuple columns_of<std::string>{
    Column{"values", std::identity{}, {.width = 16}}};

template <>
inline constexpr std::tuple columns_of<Event>{
    Column{"iteration", &Event::iteration}, Column{"seconds", &Event::seconds, {.repeats = false}},
    Column{"score", &Event::score}};

template <>
inline constexpr std::tuple columns_of<RingResult>{
    Column{"ring", &RingResult::ring},     Column{"pool", &RingResult::pool},
    Column{"breaks", &RingResult::breaks}, Column{"matches", &RingResult::matches},
    Column{"bound", &RingResult::bound},   Column{"optimal", &RingResult::optimal}};

/// A hash of the sides that a board shows, in 16 hexadecimal digits. Equal pieces may change
/// places.
std::string board_id(const Puzzle& puzzle, const Board& board);

/// Rescores a stored run. Returns what is wrong with it, such as "has a board of another puzzle",
/// or nothing.
std::string fault_of(const Record& record, const Puzzle& puzzle);

/// As much of the end of a text as fits a name, since that of a long path says most.
std::string storable_end(std::string text);
/// Refuses a name that is empty, too long, or holds a control character.
void require_storable_name(std::string_view kind, std::string_view name);

}  // namespace e2lab
