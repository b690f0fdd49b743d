#include "batch/report/digest.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "batch/record/gaps.hpp"
#include "src/beam/schedule.hpp"
#include "src/formats/json.hpp"
#include "src/formats/official.hpp"
#include "src/puzzle/score.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

/// The digest's variants and puzzles, and where each file's are among them.
class Catalogs {
 public:
  Catalogs(Digest& digest, const Readers& readers) : digest_(digest) {
    for (const StoreReader& reader : readers) {
      for (const VariantEntry& variant : reader.catalog().variants)
        latest_[variant.name] = std::max(latest_[variant.name], variant.revision);
    }
    for (const StoreReader& reader : readers) add(reader);
    as_stored.launches = digest.launches;
  }

  [[nodiscard]] Cohort::Key cohort_of(const Record& record, int puzzle) const {
    Cohort::Key key = likeness_[puzzle];
    key.kind = record.kind == row_kind::attempt  ? Cohort::Kind::solve
               : record.kind == row_kind::round  ? Cohort::Kind::hunt
               : record.kind == row_kind::polish ? Cohort::Kind::polish
                                                 : Cohort::Kind::study;
    key.rules = record.rules;
    key.framed = record.frame >= 0;
    if (key.kind != Cohort::Kind::study) key.puzzle = puzzle;
    return key;
  }

  struct OfFile {
    std::vector<std::size_t> variants;
    std::map<std::string, int> puzzles;
  };
  std::vector<OfFile> files;
  Catalog as_stored;  ///< all the files' variants, under their own names, and their launches

 private:
  void add(const StoreReader& reader) {
    OfFile& file = files.emplace_back();
    digest_.files.push_back(reader.path());
    for (const Launch& launch : reader.catalog().launches) {
      if (std::ranges::count(digest_.launches, launch) == 0) digest_.launches.push_back(launch);
    }
    for (const PuzzleEntry& entry : reader.catalog().puzzles)
      file.puzzles[entry.name] = place_of(reader.puzzle(entry.name));
    std::map<std::pair<std::string, int>, std::string> renamed;
    const std::size_t first_new = digest_.variants.size();
    for (const VariantEntry& variant : reader.catalog().variants) {
      as_stored.variants.push_back(variant);
      file.variants.push_back(place_of(variant, reader.path()));
      renamed[{variant.name, variant.revision}] = digest_.variants[file.variants.back()].name;
    }
    for (VariantEntry& variant : std::span(digest_.variants).subspan(first_new)) {
      if (const auto parent = renamed.find({variant.parent, variant.revision});
          parent != renamed.end())
        variant.parent = parent->second;
    }
  }

  int place_of(const Puzzle& puzzle) {
    const auto [place, added] =
        by_fingerprint_.try_emplace(puzzle.fingerprint(), digest_.puzzles.size());
    if (!added) return place->second;
    digest_.puzzles.push_back(puzzle);
    const auto sides = sides_by_colour(puzzle.pieces);
    likeness_.push_back({.width = puzzle.grid.width,
                         .height = puzzle.grid.height,
                         .official = is_official(puzzle),
                         .colours = static_cast<int>(std::count_if(
                             sides.begin() + 1, sides.end(), [](int count) { return count > 0; })),
                         .pins = static_cast<int>(puzzle.pins.size())});
    return place->second;
  }

  std::size_t place_of(const VariantEntry& variant, const std::string& path) {
    std::vector<std::pair<VariantEntry, std::size_t>>& known =
        by_name_[{variant.name, variant.revision}];
    for (const auto& [entry, place] : known) {
      if (entry.difference(variant).empty()) return place;
    }
    VariantEntry& named = digest_.variants.emplace_back(variant);
    if (variant.revision < latest_[variant.name])
      named.name += variant.kind == row_kind::imported
                        ? " (imported)"
                        : fmt::format(" (revision {})", variant.revision);
    if (!known.empty()) named.name += fmt::format(" (of {})", path);
    named.sweep += named.name.substr(variant.name.size());
    return known.emplace_back(variant, digest_.variants.size() - 1).second;
  }

  Digest& digest_;
  std::vector<Cohort::Key> likeness_;  // by puzzle
  std::map<std::string, int> latest_;
  std::map<std::uint64_t, int> by_fingerprint_;
  std::map<std::pair<std::string, int>, std::vector<std::pair<VariantEntry, std::size_t>>> by_name_;
};

/// Each cohort, with its arms by the place of their variants.
using GrowingCohorts = std::map<Cohort::Key, std::pair<Cohort, std::map<std::size_t, Arm>>>;

/// Tells each cohort of a study what it lacks. Returns the count of missing runs by variant.
std::map<std::string, std::uint64_t> note_gaps(GrowingCohorts& cohorts, const Catalogs& catalogs,
                                               std::vector<std::uint64_t> stored,
                                               const RunFilter& chosen) {
  // A hunt may end before its last round, and claims nothing of those that it did not run.
  std::set<std::string> of_studies;
  for (const VariantEntry& variant : catalogs.as_stored.variants) {
    if (variant.kind == row_kind::run) of_studies.insert(variant.name);
  }
  std::map<std::string, int> puzzles;
  for (const Catalogs::OfFile& file : catalogs.files)
    puzzles.insert(file.puzzles.begin(), file.puzzles.end());
  std::map<std::string, std::uint64_t> missing;
  for_each_gap(catalogs.as_stored, std::move(stored), [&](const Record& wanted) {
    if (!chosen.takes_seed(wanted) || !of_studies.contains(wanted.variant) ||
        !puzzles.contains(wanted.puzzle))
      return;
    Cohort& cohort = cohorts[catalogs.cohort_of(wanted, puzzles[wanted.puzzle])].first;
    cohort.not_begun.insert(wanted.variant);  // until the caller strikes those that have runs
    if (!chosen.takes_variant(wanted)) return;
    ++cohort.missing_runs;
    ++missing[wanted.variant];
  });
  return missing;
}

void keep_frame(Cohort& cohort, const Arm& arm, const Record& record, const Case& key,
                std::size_t frames) {
  cohort.frame_boards[{key.seed, key.puzzle, key.frame, key.frame_hash}][arm.name()] = record.board;
  if (cohort.frame_boards.size() <= frames) return;
  cohort.frame_boards.erase(std::prev(cohort.frame_boards.end()));
  cohort.frames_left_out = true;
}

SolveSearch search_of(const Record& record, const Puzzle& puzzle, RowPlace place) {
  // A beam's tape has a width for each cell.
  const Board& start = record.given.empty() ? puzzle.pinned_board() : record.given;
  const bool is_beam = std::ssize(record.tape) >= std::ranges::count(start, no_piece);
  return {record.variant, record.seed,  is_beam ? median_width(record.tape) : 0,
          record.seconds, record.score, place};
}

}  // namespace

const Arm* Cohort::arm(std::string_view name) const {
  const auto found =
      std::ranges::find_if(arms, [&](const Arm& each) { return each.variant.name == name; });
  return found == arms.end() ? nullptr : &*found;
}

const Arm& Cohort::best_arm() const {
  return *std::ranges::max_element(arms, {}, [](const Arm& each) {
    return std::tuple(!each.best.is_bare_score(), each.best.score, each.score.mean());
  });
}

int Cohort::median_score() const {
  std::vector<double> scores;
  for (const Arm& each : arms) {
    for (const Arm::Sample& sample : each.samples) scores.push_back(sample.score);
  }
  return static_cast<int>(median(std::move(scores)));
}

Digest::Digest(Readers& readers, const RunFilter& chosen, std::size_t frames) {
  const Catalogs catalogs(*this, readers);
  GrowingCohorts growing;
  std::vector<std::uint64_t> stored;
  // Files may give one name two meanings, and then its runs are not the same.
  std::set<std::tuple<std::size_t, int, std::int64_t>> seen;
  for (std::size_t file = 0; file < readers.size(); ++file) {
    std::ranges::copy(saved_rounds(readers[file].path()), std::back_inserter(under_way));
    for (RowPlace place{file}; const Record* record = readers[file].next(); ++place.row) {
      if (!chosen.takes_seed(*record)) continue;
      stored.push_back(record->place());
      const int puzzle = catalogs.files[file].puzzles.at(record->puzzle);
      const std::size_t variant =
          catalogs.files[file].variants[readers[file].variant_index(*record)];
      if (readers.size() > 1 && !seen.emplace(variant, puzzle, record->run_id).second) continue;

      auto& [cohort, arms] = growing[catalogs.cohort_of(*record, puzzle)];
      if (!chosen.takes_variant(*record)) {
        cohort.left_out.insert(variants[variant].name);
        continue;
      }
      const bool framed = record->frame >= 0;
      const Case key{puzzle, framed ? board_hash(record->given) : 0, record->seed, record->frame};
      cohort.puzzles.insert(puzzle);
      Arm& arm = arms.try_emplace(variant, variants[variant]).first->second;
      arm.add(*record, key, puzzles[puzzle], place);
      if (framed) keep_frame(cohort, arm, *record, key, frames);
      if (record->kind == row_kind::attempt)
        cohort.searches.push_back(search_of(*record, puzzles[puzzle], place));
      ++runs;
    }
  }
  missing = note_gaps(growing, catalogs, std::move(stored), chosen);
  for (auto& entry : growing) {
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
  if (key.kind != Cohort::Kind::study) return fmt::format("{} on {}", name_of(key.kind), text);
  return fmt::format("{}{}, {} rules", text, key.framed ? ", from frames" : "", key.rules);
}

std::string Digest::replay_command(RowPlace place) const {
  return shell_command(
      {"replay", files[place.file], "--rows", std::to_string(place.row), "--boards"});
}

}  // namespace e2lab
