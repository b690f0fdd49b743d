#include "batch/record/record.hpp"

#include <algorithm>
#include <bit>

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

std::uint64_t Record::outcome() const { return with_value(0, *this); }

std::uint64_t Record::place() const {
  std::uint64_t hash = combine(combine(combine(0, revision), seed), frame);
  for (const std::string* name : {&variant, &puzzle, &rules}) hash = with_value(hash, *name);
  if (kind == row_kind::polish) return with_value(hash, given);
  return kind == row_kind::attempt ? with_value(hash, board) : hash;
}

std::int64_t Record::identity() const {
  return static_cast<std::int64_t>(with_value(place(), given) >> 1U);
}

void Record::come_from(const StartBoard& start) {
  origin = board_id(start.puzzle, start.board);
  start_score = e2lab::score(start.puzzle.grid, start.puzzle.edges(start.board));
  // The end of a long path says most. The cut must not fall inside a letter.
  source = start.source.substr(start.source.size() - std::min(start.source.size(), max_name_bytes));
  source.erase(source.begin(),
               std::ranges::find_if(source, [](unsigned char byte) { return byte >> 6U != 2; }));
  std::ranges::replace_if(
      source, [](unsigned char letter) { return letter < ' '; }, '?');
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
  const bool bare = record.is_bare_score() && record.kind == row_kind::imported;
  if (!(bare || fits(record.board, 0)) || !(record.given.empty() || fits(record.given, no_piece)))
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
