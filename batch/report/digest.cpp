#include "batch/report/digest.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "src/beam/schedule.hpp"
#include "src/formats/json.hpp"
#include "src/formats/official.hpp"
#include "src/puzzle/score.hpp"
#include "src/recipe/recipe.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

bool same_definition(const VariantEntry& one, const VariantEntry& other) {
  return same_meaning(one.recipe, other.recipe) &&
         (is_attempt(one.name) || (one.board == other.board && one.budget() == other.budget()));
}

/// The digest's variants and puzzles, and where each file's are among them.
class Catalogs {
 public:
  Catalogs(Digest& digest, const Readers& readers) : digest_(digest) {
    for (const StoreReader& reader : readers) {
      for (const VariantEntry& variant : reader.catalog().variants)
        latest_[variant.name] = std::max(latest_[variant.name], variant.revision);
    }
    for (const StoreReader& reader : readers) add(reader);
  }

  struct OfFile {
    std::vector<std::size_t> variants;
    std::map<std::string, int> puzzles;
  };
  std::vector<OfFile> files;
  std::vector<Cohort::Key> likeness;  ///< by puzzle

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
    likeness.push_back({.width = puzzle.grid.width,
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
      if (same_definition(entry, variant)) return place;
    }
    VariantEntry& named = digest_.variants.emplace_back(variant);
    if (variant.revision < latest_[variant.name])
      named.name += fmt::format(" (revision {})", variant.revision);
    if (!known.empty()) named.name += fmt::format(" (of {})", path);
    return known.emplace_back(variant, digest_.variants.size() - 1).second;
  }

  Digest& digest_;
  std::map<std::string, int> latest_;
  std::map<std::uint64_t, int> by_fingerprint_;
  std::map<std::pair<std::string, int>, std::vector<std::pair<VariantEntry, std::size_t>>> by_name_;
};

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
  const auto found = std::ranges::find(arms, name, &Arm::name);
  return found == arms.end() ? nullptr : &*found;
}

const Arm& Cohort::best_arm() const {
  return *std::ranges::max_element(
      arms, {}, [](const Arm& each) { return std::pair(each.best.score, each.score.mean()); });
}

int Cohort::median_score() const {
  std::vector<double> scores;
  for (const Arm& each : arms) {
    for (const Arm::Sample& sample : each.samples) scores.push_back(sample.score);
  }
  return static_cast<int>(median(std::move(scores)));
}

Digest::Digest(Readers& readers, const std::function<bool(const Record&)>& chosen,
               std::size_t frames) {
  const Catalogs catalogs(*this, readers);
  std::map<Cohort::Key, std::pair<Cohort, std::map<std::size_t, Arm>>> growing;
  std::set<std::tuple<std::size_t, bool, Case, std::uint64_t>> seen;
  for (std::size_t file = 0; file < readers.size(); ++file) {
    for (RowPlace place{file}; const Record* record = readers[file].next(); ++place.row) {
      if (!chosen(*record)) continue;
      const int puzzle = catalogs.files[file].puzzles.at(record->puzzle);
      const std::size_t variant =
          catalogs.files[file].variants[readers[file].variant_index(*record)];
      const bool framed = record->frame >= 0;
      const Case key{puzzle, framed ? board_hash(record->given) : 0, record->seed, record->frame};
      const bool attempt = is_attempt(record->variant);
      if (readers.size() > 1 &&
          !seen.emplace(variant, record->rules == "legal", key, attempt ? record->outcome() : 0)
               .second)
        continue;

      Cohort::Key likeness = catalogs.likeness[puzzle];
      likeness.kind = attempt                     ? Cohort::Kind::solve
                      : is_round(record->variant) ? Cohort::Kind::hunt
                                                  : Cohort::Kind::study;
      likeness.rules = record->rules;
      likeness.framed = framed;
      if (likeness.kind != Cohort::Kind::study) likeness.puzzle = puzzle;
      auto& [cohort, arms] = growing[likeness];
      if (arms.empty()) cohort.key = likeness;
      cohort.puzzles.insert(puzzle);
      Arm& arm = arms.try_emplace(variant, variants[variant]).first->second;
      arm.add(*record, key, cohort.grid(), place);
      if (framed) keep_frame(cohort, arm, *record, key, frames);
      if (attempt) cohort.searches.push_back(search_of(*record, puzzles[puzzle], place));
      ++runs;
    }
  }
  for (auto& entry : growing) {
    auto& [cohort, arms] = entry.second;
    for (auto& placed : arms)
      cohort.arms.emplace_back(std::move(placed.second)).seal(cohort.grid().max_score());
    cohorts.push_back(std::move(cohort));
  }
}

std::string Digest::title(const Cohort& cohort) const {
  const Cohort::Key& key = cohort.key;
  std::string text = puzzles[*cohort.puzzles.begin()].name;
  if (cohort.puzzles.size() > 1)
    text += " and " + counted(cohort.puzzles.size() - 1, "like puzzle");
  if (!key.official)
    text += fmt::format(" ({}x{}, {} colours)", key.width, key.height, key.colours);
  if (key.kind != Cohort::Kind::study)
    return (key.kind == Cohort::Kind::hunt ? "hunt on " : "solve on ") + text;
  return fmt::format("{}{}, {} rules", text, key.framed ? ", from frames" : "", key.rules);
}

std::string Digest::replay_command(RowPlace place) const {
  return shell_command(
      {"replay", files[place.file], "--rows", std::to_string(place.row), "--boards"});
}

}  // namespace e2lab
