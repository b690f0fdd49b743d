#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "batch/record/columns.hpp"
#include "src/search/clock.hpp"
#include "src/search/result.hpp"

namespace e2lab {

inline constexpr std::size_t max_name_bytes = 128;

/// What a row is: a run of a plan, one search of a timed `solve`, a round of a hunt, a polished
/// board, or another solver's run.
namespace row_kind {
inline constexpr const char* run = "run";
inline constexpr const char* attempt = "attempt";
inline constexpr const char* round = "round";
inline constexpr const char* polish = "polish";
inline constexpr const char* imported = "import";

/// Whether a recipe made such rows, so that `replay` can make them again.
inline bool has_recipe(std::string_view kind) { return kind != polish && kind != imported; }
}  // namespace row_kind

struct StartBoard;

/// A finished run. docs/results.md defines each field.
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
  std::string kind = row_kind::run;
  double cpu_seconds = NAN;  ///< not a number in a row from before it was measured
  std::int64_t run_id = 0;   ///< `identity()`, stored for the programs that read the file
  std::string score_check;   ///< "rescored", or "unverified" for a bare score
  /// For a polished board or a staged round: the `board_id` of the whole board that it came from,
  /// and where that stood.
  std::string origin;
  std::string source;

  Board board;  ///< empty only for an imported score
  Board given;
  std::vector<Event> events;
  Tape tape;
  std::vector<RingResult> rings;
  std::vector<std::int16_t> fits;

  /// "variant 'cas', puzzle 'official', legal rules, seed 1, frame 3".
  [[nodiscard]] std::string describe() const;
  /// A hash of all that a repeat must give again: everything but times and the instruction set.
  [[nodiscard]] std::uint64_t outcome() const;
  /// The one definition of the same run: two rows are that exactly if this is equal. It is the
  /// `place`, and the frame or board that the run was given.
  [[nodiscard]] std::int64_t identity() const;
  /// A file has one row for each variant, revision, puzzle, rules, seed and frame. An attempt gets
  /// whatever time is left, so there its board counts too; and so does the board that was polished.
  [[nodiscard]] std::uint64_t place() const;
  [[nodiscard]] bool is_bare_score() const { return board.empty(); }
  /// Sets `origin`, `source` and `start_score`.
  void come_from(const StartBoard& start);
  /// Sets the columns that follow from the others.
  void seal() {
    run_id = identity();
    score_check = is_bare_score() ? "unverified" : "rescored";
  }
  /// Its processor time, or the nearest that the row has.
  [[nodiscard]] double core_seconds() const {
    return std::isnan(cpu_seconds) ? seconds : cpu_seconds;
  }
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
    Column{"source", &Record::source, {.width = max_name_bytes, .since = 3, .repeats = false}}};

/// The parts of a record whose length varies.
inline constexpr std::tuple record_lists{
    Column{"boards", &Record::board},  Column{"given", &Record::given},
    Column{"events", &Record::events}, Column{"tape", &Record::tape, {.repeats = false}},
    Column{"rings", &Record::rings},   Column{"fits", &Record::fits}};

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
/// Whether a run ended in the board that it came from, which is no find.
inline bool gave_back_its_start(const Record& record, const Puzzle& puzzle) {
  return !record.origin.empty() && record.origin == board_id(puzzle, record.board);
}

/// Rescores a stored run. Returns what is wrong with it, such as "has a board of another puzzle",
/// or nothing.
std::string fault_of(const Record& record, const Puzzle& puzzle);

/// Refuses a name that is empty, too long, or holds a control character.
void require_storable_name(std::string_view kind, std::string_view name);

}  // namespace e2lab
