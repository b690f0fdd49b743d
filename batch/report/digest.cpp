#include "batch/report/digest.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "batch/record/fields.hpp"
#include "batch/record/gaps.hpp"
#include "src/formats/json.hpp"
#include "src/puzzle/score.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

/// Each cohort, with its arms by the place of their variants.
class GrowingCohorts {
 public:
  /// Gives the digest its puzzles, each once under however many names.
  GrowingCohorts(Digest& digest, const Catalog& catalog) {
    std::map<std::uint64_t, int> by_fingerprint;
    for (const PuzzleEntry& entry : catalog.puzzles) {
      const auto [place, added] = by_fingerprint.try_emplace(entry.fingerprint, likeness_.size());
      puzzles[entry.name] = place->second;
      if (!added) continue;
      const Puzzle& puzzle = digest.puzzles.emplace_back(entry.puzzle());
      const auto sides = sides_by_colour(puzzle.pieces);
      likeness_.push_back(
          {.width = entry.width,
           .height = entry.height,
           .official = entry.official != 0,
           .colours = static_cast<int>(
               std::count_if(sides.begin() + 1, sides.end(), [](int count) { return count > 0; })),
           .pins = static_cast<int>(puzzle.pins.size())});
    }
  }

  auto& of(const Record& record) {
    Cohort::Key key = likeness_[puzzles.at(record.puzzle)];
    key.activity = record.traits().activity;
    key.rules = record.rules;
    key.framed = record.frame >= 0;
    if (!record.traits().competes()) key.puzzle = puzzles.at(record.puzzle);
    return all[key];
  }

  std::map<std::string, int> puzzles;
  std::map<Cohort::Key, std::pair<Cohort, std::map<std::size_t, Arm>>> all;

 private:
  std::vector<Cohort::Key> likeness_;  // by puzzle
};

std::vector<VariantEntry> named_by_revision(std::vector<VariantEntry> variants) {
  std::map<std::string, std::set<int>> revisions;
  for (const VariantEntry& variant : variants) revisions[variant.name].insert(variant.revision);
  for (VariantEntry& variant : variants) {
    const auto mark = [&](const std::string& name) {
      const std::set<int>& own = revisions[name];
      return own.contains(variant.revision) && variant.revision < *own.rbegin()
                 ? fmt::format(" (revision {})", variant.revision)
                 : "";
    };
    variant.sweep += mark(variant.name);
    variant.parent += mark(variant.parent);
    variant.name += mark(variant.name);
  }
  return variants;
}

/// Tells each cohort of a study what it lacks.
std::map<std::string, Digest::Planned> note_plans(GrowingCohorts& cohorts, const Catalog& catalog,
                                                  std::vector<std::uint64_t> stored,
                                                  const RunFilter& chosen) {
  // A hunt may end before its last round, and claims nothing of those that it did not run.
  std::set<std::string> of_studies;
  for (const VariantEntry& variant : catalog.variants) {
    if (variant.traits().competes()) of_studies.insert(variant.name);
  }
  std::map<std::string, Digest::Planned> planned;
  for_each_planned(catalog, std::move(stored), [&](const Record& run, bool is_stored) {
    if (!chosen.takes_seed(run) || !of_studies.contains(run.variant) ||
        !cohorts.puzzles.contains(run.puzzle))
      return;
    Cohort& cohort = cohorts.of(run).first;
    cohort.not_begun.insert(run.variant);  // until the caller strikes those that have runs
    if (!chosen.takes_variant(run)) return;
    ++planned[run.variant].runs;
    ++(is_stored ? planned[run.variant].done : cohort.missing_runs);
  });
  return planned;
}

void keep_frame(Cohort& cohort, const Arm& arm, const Record& record, const Case& key,
                std::size_t frames) {
  cohort.frame_boards[{key.seed, key.puzzle, key.frame, key.frame_hash}][arm.variant.name] =
      record.board;
  if (cohort.frame_boards.size() <= frames) return;
  cohort.frame_boards.erase(std::prev(cohort.frame_boards.end()));
  cohort.frames_left_out = true;
}

void keep_listed(Cohort& cohort, const Record& record, std::int64_t variant, RowPlace place) {
  const bool has_start = !record.origin.empty();
  if (!has_start && record.traits().told_by == RowKind::ToldBy::nothing) return;
  cohort.listed[{has_start ? -record.score : 0, has_start ? -record.lift : record.seed, variant,
                 record.run_id}] = {record, place};
  if (cohort.listed.size() > Cohort::most_listed)
    cohort.listed.erase(std::prev(cohort.listed.end()));
}

}  // namespace

const Arm* Cohort::arm(std::string_view name) const {
  const auto found =
      std::ranges::find_if(arms, [&](const Arm& each) { return each.variant.name == name; });
  return found == arms.end() ? nullptr : &*found;
}

const Arm& Cohort::best_arm() const {
  return *std::ranges::max_element(arms, {}, [](const Arm& each) {
    return std::tuple(each.has_board(), each.best.score, !each.best.found_nothing_new(),
                      each.score.mean());
  });
}

int Cohort::median_score() const {
  std::vector<double> scores;
  for (const Arm& each : arms) {
    for (const Arm::Sample& sample : each.samples) scores.push_back(sample.score);
  }
  return static_cast<int>(median(std::move(scores)));
}

Digest::Digest(Results& results, const RunFilter& chosen, std::size_t frames)
    : files(results.paths()),
      variants(named_by_revision(results.catalog().variants)),
      launches(results.catalog().launches) {
  for (const VariantEntry& variant : variants) {
    if (variant.repeatable_recipe()) repeatable.insert(variant.name);
  }
  GrowingCohorts growing(*this, results.catalog());
  std::map<std::string, RoundProgress> saved;  // by search
  for (const std::string& file : files) {
    for (const RoundProgress& round : saved_rounds(file)) {
      if (round.filled >= saved[round.search].filled) saved[round.search] = round;
    }
  }
  std::vector<std::uint64_t> stored;
  while (const Record* record = results.next()) {
    const int place = growing.puzzles.at(record->puzzle);
    const Puzzle& puzzle = puzzles[place];
    const std::size_t variant = results.index().variant(*record);
    if (!saved.empty()) saved.erase(search_of(*record, puzzle, variants[variant].recipe));
    if (!chosen.takes_seed(*record)) continue;
    stored.push_back(record->identity());
    auto& [cohort, arms] = growing.of(*record);
    if (!chosen.takes_variant(*record)) {
      cohort.left_out.insert(variants[variant].name);
      continue;
    }
    const bool framed = record->frame >= 0;
    const Case key{place, framed ? board_hash(record->given) : 0, record->seed, record->frame};
    cohort.puzzles.insert(place);
    Arm& arm = arms.try_emplace(variant, variants[variant]).first->second;
    arm.add(*record, key, puzzle, results.place());
    if (framed && record->has_whole_board()) keep_frame(cohort, arm, *record, key, frames);
    keep_listed(cohort, *record, static_cast<std::int64_t>(variant), results.place());
    ++runs;
  }
  for (const auto& round : saved) under_way.push_back(round.second);
  std::ranges::stable_sort(under_way, {}, &RoundProgress::seed);
  planned = note_plans(growing, results.catalog(), std::move(stored), chosen);
  for (auto& entry : growing.all) {
    auto& [cohort, arms] = entry.second;
    cohort.key = entry.first;
    for (auto& placed : arms) {
      cohort.not_begun.erase(placed.second.variant.name);
      cohort.arms.emplace_back(std::move(placed.second)).seal(cohort.grid().max_score());
    }
    for (const std::string& name : cohort.left_out) cohort.not_begun.erase(name);
    if (!cohort.arms.empty()) cohorts.push_back(std::move(cohort));
  }
}

std::string Digest::title(const Cohort& cohort) const {
  const Cohort::Key& key = cohort.key;
  std::string text = puzzles[*cohort.puzzles.begin()].name;
  if (cohort.puzzles.size() > 1)
    text += " and " + counted(cohort.puzzles.size() - 1, "like puzzle");
  if (!key.official)
    text += fmt::format(" ({}x{}, {} colours)", key.width, key.height, key.colours);
  if (!cohort.competes()) return fmt::format("{} on {}", key.activity, text);
  return fmt::format("{}{}, {} rules", text, key.framed ? ", from frames" : "", key.rules);
}

std::optional<std::string> Digest::replay_command(const VariantEntry& variant,
                                                  RowPlace place) const {
  if (!repeatable.contains(variant.name)) return std::nullopt;
  return shell_command(replay_words(files[place.file], place.row));
}

}  // namespace e2lab
