#include "batch/run/polish.hpp"

#include <map>
#include <set>

#include "src/engine/solve.hpp"

namespace e2lab {

PolishSource::PolishSource(std::vector<StartBoard> starts, double seconds, std::int64_t seed,
                           const Machine& machine)
    : starts_(std::move(starts)),
      variant_{.name = fmt::format("polish/seconds={}", seconds),
               .about = "searches over the regions of a given board",
               .family = "polish",
               .seconds = seconds,
               .kind = row_kind::polish},
      likeness_(beam_recipe()),
      machine_(machine) {
  std::map<std::string, std::uint64_t> fingerprints;
  for (StartBoard& start : starts_) {
    // Boards that are their own puzzles may have no name, or all one.
    const std::uint64_t own = start.puzzle.fingerprint();
    if (start.puzzle.name.empty() ||
        fingerprints.try_emplace(start.puzzle.name, own).first->second != own)
      start.puzzle.name += fmt::format("#{}", short_hash(own));
    Job job{{variant_.name, start.puzzle.name, seed, std::string(name_of(Rules::legal))},
            &start.puzzle,
            &likeness_,
            {.seconds = seconds}};
    job.record.kind = row_kind::polish;
    job.record.given = start.board;
    job.record.come_from(start);
    run_ids_.push_back(job.record.identity());
    tasks_.try_emplace(run_ids_.back(), Task{std::move(job)});
  }
  one_at_a_time_ = std::ssize(tasks_) < machine.threads;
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
  const auto task = tasks_.find(record.run_id);
  if (task == tasks_.end()) return;
  task->second.outcome = {{record.board, record.score}, record.seconds};
  task->second.done = true;
}

std::optional<Job> PolishSource::next() {
  while (begun_ < starts_.size()) {
    const StartBoard& start = starts_[begun_];
    Task& task = tasks_.at(run_ids_[begun_++]);
    if (task.done || task.job.puzzle != &start.puzzle) continue;
    Job job = task.job;
    if (!one_at_a_time_) {
      job.most_memory =
          (machine_.shares_memory ? machine_.memory() : machine_.host_memory) / machine_.threads;
    }
    job.search = [this, &task](const Machine& machine) { return search(task, machine); };
    return job;
  }
  return std::nullopt;
}

RunResult PolishSource::search(Task& task, const Machine& machine) const {
  const Record& key = task.job.record;
  const Clock clock(never_stop);
  const Polished polished =
      polish(machine, *task.job.puzzle, key.given, variant_.seconds, key.seed);
  const double seconds = clock.seconds();
  task.outcome = {polished, seconds};
  machine.stop->throw_if_requested();
  return {.loop = {polished.board, {{0, seconds, polished.score}}},
          .score = polished.score,
          .seconds = seconds,
          .cpu_seconds = clock.cpu_seconds()};
}

void PolishSource::finished(const Job& /*job*/, const Record& record,
                            std::optional<std::uint64_t> /*row*/) {
  tasks_.at(record.run_id).done = true;
  report_in_order();
}

void PolishSource::report_in_order() {
  for (; reported_ < starts_.size() && tasks_.at(run_ids_[reported_]).done; ++reported_)
    report(starts_[reported_], tasks_.at(run_ids_[reported_]).outcome.value());
}

void PolishSource::conclude() {
  for (auto& [id, task] : tasks_) {
    // With no time, a board comes out as it went in, or filled if it was partial.
    if (!task.outcome)
      task.outcome = {
          polish(machine_, *task.job.puzzle, task.job.record.given, 0, task.job.record.seed)};
    task.done = true;
  }
  report_in_order();
}

}  // namespace e2lab
