#include "batch/record/record.hpp"

#include <algorithm>
#include <bit>

#include "src/formats/known_boards.hpp"
#include "src/formats/start.hpp"
#include "src/puzzle/score.hpp"
#include "src/util/error.hpp"
#include "src/util/random.hpp"
#include "src/util/text.hpp"

namespace e2lab {

namespace {

template <class Value>
std::uint64_t with_value(std::uint64_t hash, const Value& value) {
  if constexpr (std::is_floating_point_v<Value>) {
    return combine(hash, std::bit_cast<std::uint64_t>(value));
  } else if constexpr (std::is_integral_v<Value>) {
    return kernels::scramble(hash + kernels::scramble_step) ^ static_cast<std::uint64_t>(value);
  } else if constexpr (std::ranges::range<Value>) {
    for (const auto& item : value) hash = with_value(hash, item);
    return combine(hash, value.size());
  } else {
    const auto add = [&](const auto& column) {
      if (column.options.repeats) hash = with_value(hash, column.of(value));
    };
    for_each_of(columns_of<Value>, add);
    if constexpr (std::is_same_v<Value, Record>) for_each_of(record_lists, add);
    return hash;
  }
}

}  // namespace

std::string Record::describe() const {
  return fmt::format("variant '{}'{}, puzzle '{}', {} rules, seed {}{}", variant,
                     revision == 1 ? "" : fmt::format(" (revision {})", revision), puzzle, rules,
                     seed, frame < 0 ? "" : fmt::format(", frame {}", frame));
}

std::uint64_t Record::outcome() const {
  // Nothing but its table vouches for an imported run, so there the time is part of the result.
  return with_value(traits().is_ours ? 0 : with_value(0, seconds), *this);
}

std::uint64_t Record::identity() const {
  std::uint64_t hash = combine(combine(combine(0, revision), seed), frame);
  for (const std::string* name : {&variant, &puzzle, &rules}) hash = with_value(hash, *name);
  const RowKind::ToldBy told_by = traits().told_by;
  if (told_by == RowKind::ToldBy::nothing) return hash;
  return with_value(hash, told_by == RowKind::ToldBy::given ? given : board);
}

void Record::seal() {
  run_id = static_cast<std::int64_t>(with_value(identity(), given) >> 1U);
  placed = static_cast<int>(std::ssize(board) - std::ranges::count(board, no_piece));
  score_check = is_bare_score() ? "unverified" : is_partial() ? "partial" : "rescored";
  if (is_bare_score()) placed = rim_faults = missing;
  if (!traits().is_ours) iterations = last_best_iter = restarts = start_score = lift = missing;
  if (iterations <= 0) accept_rate = mean_destroy = iters_per_sec = NAN;
}

void Record::compare_with_starts(Grid grid, const Edges& own, const Edges& start,
                                 std::span<const Edges> others) {
  const auto is_copied = [&](const Edges& each) {
    return cells_apart(own, each) <= std::max(4, grid.cells() / 16) &&
           score <= e2lab::score(grid, each);
  };
  changed = cells_apart(own, start);
  near_copy = is_copied(start) || std::ranges::any_of(others, is_copied) ? 1 : 0;
}

void Record::come_from(const StartBoard& start) {
  origin = board_id(start.puzzle, start.board);
  start_score = e2lab::score(start.puzzle.grid, start.puzzle.edges(start.board));
  source = storable_end(start.source);
}

std::string storable_end(std::string text) {
  text.erase(0, text.size() - std::min(text.size(), max_name_bytes));
  // The cut must not fall inside a letter.
  text.erase(text.begin(),
             std::ranges::find_if(text, [](unsigned char byte) { return byte >> 6U != 2; }));
  std::ranges::replace_if(
      text, [](unsigned char letter) { return letter < ' '; }, '?');
  return text;
}

std::string board_id(const Puzzle& puzzle, const Board& board) {
  std::uint64_t hash = puzzle.grid.width;
  for (const Code code : board) hash = combine(hash, packed(puzzle.sides(code)));
  return fmt::format("{:016x}", hash);
}

std::string fault_of(const Record& record, const Puzzle& puzzle) {
  const Grid grid = puzzle.grid;
  const auto fits = [&](const Board& board, int least) {
    return std::ssize(board) == grid.cells() && std::ranges::all_of(board, [&](Code code) {
             return code >= least && code < 4 * grid.cells();
           });
  };
  const bool ours = record.traits().is_ours;
  const bool bare = record.is_bare_score() && !ours;
  if (!(bare || fits(record.board, ours ? 0 : no_piece)) ||
      !(record.given.empty() || fits(record.given, no_piece)))
    return "has a board of another puzzle";
  if (bare && record.score > grid.max_score()) return "claims more than a perfect score";
  if (const int actual = bare ? record.score : score(grid, puzzle.edges(record.board));
      actual != record.score)
    return fmt::format("claims {}, but its board scores {}", record.score, actual);
  const auto& events = record.events;
  if (events.empty() || events.front().score < 0 || events.back().score != record.score ||
      !std::ranges::is_sorted(events, {}, &Event::score))
    return "has events that do not rise to its score";
  const auto outside = [&](const RingResult& ring) {
    return ring.ring < 0 || ring.ring >= grid.rings();
  };
  if (std::ranges::any_of(record.rings, outside) ||
      (!record.rings.empty() && record.fits.size() != record.board.size()))
    return "has rings of another puzzle";
  return "";
}

void require_storable_name(std::string_view kind, std::string_view name) {
  if (name.empty() || name.size() > max_name_bytes) {
    refuse("the {} name '{}' must have 1 to {} bytes", kind, excerpt(name), max_name_bytes);
  }
  if (std::ranges::any_of(name,
                          [](unsigned char letter) { return letter < ' ' || letter == 127; })) {
    refuse("the {} name '{}' holds a control character", kind, excerpt(name));
  }
}

}  // namespace e2lab
