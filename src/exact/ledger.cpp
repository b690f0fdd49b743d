#include "src/exact/ledger.hpp"

#include <algorithm>
#include <tuple>

#include "src/puzzle/score.hpp"
#include "src/util/error.hpp"

namespace e2lab {

PartCount& PartCount::operator+=(const PartCount& other) {
  nodes += other.nodes;
  solutions += other.solutions;
  up_to_turns += other.up_to_turns;
  return *this;
}

std::size_t Ledger::LevelCount::whole_parts() const {
  return std::ranges::count_if(begun, [](const auto& entry) { return entry.second.whole; });
}

bool Ledger::filled() const { return !board.empty() && std::ranges::count(board, no_piece) == 0; }

int Ledger::least_breaks() const {
  int least = 0;
  for (const auto& [allowance, level] : levels) {
    const auto found = [](const auto& entry) { return entry.second.solutions > 0; };
    if (level.whole() && std::ranges::none_of(level.begun, found)) least = allowance + 1;
  }
  return least;
}

bool Ledger::complete() const {
  if (goal == Goal::best) return filled() && breaks() <= least_breaks();
  return levels.contains(0) && levels.at(0).whole();
}

PartCount Ledger::total() const {
  PartCount sum;
  for (const auto& [allowance, level] : levels) {
    for (const auto& [number, count] : level.begun) sum += count;
  }
  // These two stop at a fill, however many their threads and shards came upon.
  if (goal == Goal::first || goal == Goal::best)
    sum.solutions = sum.up_to_turns = filled() && breaks() == 0 ? 1 : 0;
  return sum;
}

void Ledger::offer(const Board& offered, std::int64_t offered_part) {
  const auto rank = [&](const Board& ranked, std::int64_t ranked_part) {
    return std::tuple(-std::ranges::count(ranked, no_piece),
                      score(puzzle.grid, puzzle.edges(ranked)), -ranked_part);
  };
  if (offered.empty() || (!board.empty() && rank(offered, offered_part) <= rank(board, part)))
    return;
  board = offered;
  part = offered_part;
}

void Ledger::merge(const Ledger& other) {
  if (other.puzzle.fingerprint() != puzzle.fingerprint())
    refuse("it is a search of another puzzle");
  if (other.start != start) refuse("it is a search of other cells, or of another board");
  // A count and a list go through the same tree, but the parts of a count were never printed.
  if (other.goal != goal)
    refuse("its goal is '{}', and this one's is '{}'", goal_names[static_cast<int>(other.goal)],
           goal_names[static_cast<int>(goal)]);
  for (const auto& [allowance, level] : other.levels) {
    LevelCount& own = levels.try_emplace(allowance, LevelCount{level.parts}).first->second;
    if (own.parts != level.parts)
      refuse("it cuts the search into {} parts, and not {}", level.parts, own.parts);
    for (const auto& [number, count] : level.begun) {
      PartCount& known = own.begun[number];
      if (known.whole && count.whole && known != count)
        refuse("it disagrees about part {}, so one file is damaged", number);
      if (!known.whole && (count.whole || count.nodes > known.nodes)) known = count;
    }
  }
  offer(other.board, other.part);
}

}  // namespace e2lab
