#include "batch/run/hunt.hpp"

#include <filesystem>

#include "src/puzzle/score.hpp"
#include "src/util/file_claims.hpp"

namespace e2lab {

HuntSource::HuntSource(const Hunt& hunt, const Destination& destination, Stop& stop)
    : hunt_(hunt),
      enough_(std::min(score_bound(hunt.puzzle), hunt.target > 0 ? hunt.target : INT32_MAX)),
      destination_(destination),
      stop_(stop),
      next_(hunt.shard.index),
      saved_(saved_rounds(destination.path)) {}

std::vector<RoundProgress> HuntSource::progress() const {
  const std::scoped_lock lock(mutex_);
  std::vector<RoundProgress> rounds;
  for (const auto& [seed, file] : under_way_) {
    if (file.progress().cells > 0) rounds.push_back(file.progress());
  }
  return rounds;
}

Catalog HuntSource::catalog() const {
  return {{PuzzleEntry::of(hunt_.puzzle)}, {hunt_.variant.entry()}};
}

std::string HuntSource::plan() const {
  if (hunt_.rounds == 0) return "";
  const std::int64_t first = hunt_.seed * seeds_a_hunt;
  return RunSpace{.variants = {hunt_.variant.name},
                  .frame_limits = {max_frames},
                  .rules = {std::string(name_of(Rules::legal))},
                  .puzzles = {hunt_.puzzle.name},
                  .seeds = Seeds(fmt::format("{}-{}", first, first + hunt_.rounds - 1)),
                  .revisions = {hunt_.variant.recipe.revision()}}
      .json();
}

void HuntSource::pass_done() {
  while (done_ahead_.erase(next_) > 0) next_ += hunt_.shard.count;
}

void HuntSource::found(const Record& record) {
  if (record.score >= enough_ && is_find(record)) stop_.request();
  // A kill may have come between storing a round and removing what it had saved.
  for (const RoundProgress& saved : saved_) {
    if (std::error_code gone;
        saved.seed == record.seed && is_own(record) &&
        saved.search == search_of(record, hunt_.puzzle, hunt_.variant.recipe.text()))
      std::filesystem::remove(saved.path, gone);
  }
  const std::int64_t round = record.seed - hunt_.seed * seeds_a_hunt;
  if (!is_own(record) || round < next_ || round >= end() ||
      round % hunt_.shard.count != hunt_.shard.index)
    return;
  done_ += done_ahead_.insert(round).second ? 1 : 0;
  pass_done();
}

std::optional<Job> HuntSource::next() {
  if (next_ >= end() || stop_.requested()) return std::nullopt;
  const std::int64_t round = std::exchange(next_, next_ + hunt_.shard.count);
  pass_done();
  const Recipe& recipe = hunt_.variant.recipe;
  Job job{.puzzle = &hunt_.puzzle, .recipe = &recipe};
  Record& key = job.record;
  if (!hunt_.starts.empty()) key = hunt_.starts[start_of(round)];
  key.variant = hunt_.variant.name;
  key.puzzle = hunt_.puzzle.name;
  key.seed = hunt_.seed * seeds_a_hunt + round;
  key.rules = name_of(Rules::legal);
  key.revision = recipe.revision();
  key.kind = row_kind::round.name;

  const RoundFile::Options saving{search_of(key, hunt_.puzzle, recipe.text()), hunt_.save_seconds,
                                  destination_.options.warn};
  const std::scoped_lock lock(mutex_);
  job.checkpoint =
      &under_way_.try_emplace(key.seed, follow_links(destination_.path), key.seed, saving)
           .first->second;
  return job;
}

Record HuntSource::row_of(const Job& job, RunResult result, const Machine& machine,
                          Catalog& /*more*/) {
  Record row = job.finished(std::move(result), machine);
  if (!hunt_.starts.empty())
    row.compare_with_starts(hunt_.puzzle.grid, hunt_.puzzle.edges(row.board),
                            hunt_.whole_starts[start_of(row.seed)], hunt_.whole_starts);
  return row;
}

void HuntSource::finished(const Job& /*job*/, const Record& record,
                          std::optional<std::uint64_t> row) {
  if (!row) return;
  const std::scoped_lock lock(mutex_);
  under_way_.extract(record.seed).mapped().remove();
  ++done_;
  if (record.score >= enough_ && is_find(record)) stop_.request();
}

}  // namespace e2lab
