#include "batch/run/hunt.hpp"

#include "src/puzzle/score.hpp"
#include "src/util/file_claims.hpp"

namespace e2lab {

HuntSource::HuntSource(const Hunt& hunt, const Destination& destination, Stop& stop)
    : hunt_(hunt),
      enough_(std::min(score_bound(hunt.puzzle), hunt.target > 0 ? hunt.target : INT32_MAX)),
      destination_(destination),
      stop_(stop),
      next_(hunt.shard.index) {}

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
  if (is_round(record) && record.score >= enough_) stop_.request();
  const std::int64_t round = record.seed - hunt_.seed * seeds_a_hunt;
  if (!is_own(record) || round < next_ || round >= end() ||
      round % hunt_.shard.count != hunt_.shard.index)
    return;
  done_ += done_ahead_.insert(round).second ? 1 : 0;
  pass_done();
}

std::optional<Job> HuntSource::next() {
  if (next_ >= end() || stop_.requested()) return std::nullopt;
  const std::int64_t seed =
      hunt_.seed * seeds_a_hunt + std::exchange(next_, next_ + hunt_.shard.count);
  pass_done();
  const Recipe& recipe = hunt_.variant.recipe;
  const RoundFile::Options saving{fmt::format("{} {:x} {} {}", recipe.revision(),
                                              hunt_.puzzle.fingerprint(), seed, recipe.text()),
                                  hunt_.save_seconds, destination_.options.warn};
  return Job{
      .record = {.variant = hunt_.variant.name,
                 .puzzle = hunt_.puzzle.name,
                 .seed = seed,
                 .rules = std::string(name_of(Rules::legal)),
                 .revision = recipe.revision(),
                 .kind = row_kind::round},
      .puzzle = &hunt_.puzzle,
      .recipe = &recipe,
      .checkpoint = &under_way_.try_emplace(seed, follow_links(destination_.path), seed, saving)
                         .first->second};
}

void HuntSource::finished(const Job& /*job*/, const Record& record,
                          std::optional<std::uint64_t> row) {
  if (!row) return;
  under_way_.extract(record.seed).mapped().remove();
  ++done_;
  if (record.score >= enough_) stop_.request();
}

}  // namespace e2lab
