#include "batch/run/polish.hpp"

#include <map>
#include <set>

#include "src/engine/polish.hpp"

namespace e2lab {

PolishSource::PolishSource(std::vector<StartBoard> starts, double seconds, std::int64_t seed,
                           const Machine& machine, Report report)
    : starts_(std::move(starts)),
      variant_{.name = fmt::format("polish/seconds={}", seconds),
               .about = "searches over the regions of a given board",
               .family = "polish",
               .seconds = seconds,
               .kind = row_kind::polish.name},
      machine_(machine),
      report_(std::move(report)) {
  std::map<std::string, std::uint64_t> fingerprints;
  for (StartBoard& start : starts_) {
    // Boards that are their own puzzles may have no name, or all one.
    const std::uint64_t own = start.puzzle.fingerprint();
    if (start.puzzle.name.empty() ||
        fingerprints.try_emplace(start.puzzle.name, own).first->second != own)
      start.puzzle.name += fmt::format("#{}", short_hash(own));
    Record key{variant_.name, start.puzzle.name, seed, std::string(name_of(Rules::legal))};
    key.kind = variant_.kind;
    key.given = start.board;
    key.come_from(start);
    by_start_.push_back(&tasks_.try_emplace(key.identity(), Task{&start, key}).first->second);
  }
}

Catalog PolishSource::catalog() const {
  Catalog catalog{.variants = {variant_}};
  std::set<std::string> names;
  for (const StartBoard& start : starts_) {
    require_storable_name("puzzle", start.puzzle.name);
    if (names.insert(start.puzzle.name).second)
      catalog.puzzles.push_back(PuzzleEntry::of(start.puzzle));
  }
  return catalog;
}

void PolishSource::found(const Record& record) {
  const auto task = tasks_.find(record.identity());
  if (task == tasks_.end()) return;
  task->second.row = record;
  task->second.done = true;
}

std::optional<Job> PolishSource::next() {
  for (; begun_ < starts_.size(); ++begun_) {
    Task& task = *by_start_[begun_];
    if (task.start != &starts_[begun_] || task.done) continue;
    const int at_once = one_at_a_time() ? 1 : machine_.threads;
    return Job{.record = task.row,
               .puzzle = &starts_[begun_++].puzzle,
               .most_memory = machine_.room() / at_once - 1,
               .search = [&task, seconds = variant_.seconds](const Machine& machine) {
                 search(task, seconds, machine);
                 machine.stop->throw_if_requested();
                 return task.row;
               }};
  }
  return std::nullopt;
}

void PolishSource::search(Task& task, double seconds, const Machine& machine) {
  const Puzzle& puzzle = task.start->puzzle;
  const Clock clock(never_stop);
  const Polished polished = polish(machine, puzzle, task.row.given, seconds, task.row.seed);
  const double took = clock.seconds();
  Record& row = task.row =
      Job{task.row}.finished({.loop = {polished.board, {{0, took, polished.score}}},
                              .score = polished.score,
                              .seconds = took,
                              .cpu_seconds = clock.cpu_seconds()},
                             machine);
  row.compare_with_starts(puzzle.grid, puzzle.edges(row.board), puzzle.edges(row.given));
  row.optimal = polished.optimal ? 1 : 0;
  row.proved_side = polished.proved_side;
  for (const Window& window : polished.proved) row.proved.push_back(window.text(puzzle.grid));
}

void PolishSource::report_in_order() {
  for (; reported_ < starts_.size() && by_start_[reported_]->done; ++reported_)
    report_(starts_[reported_], by_start_[reported_]->row);
}

void PolishSource::conclude() {
  for (auto& [identity, task] : tasks_) {
    // With no time, a board comes out as it went in, or filled if it was partial.
    if (task.row.board.empty()) search(task, 0, machine_);
    task.done = true;
  }
  report_in_order();
}

}  // namespace e2lab
