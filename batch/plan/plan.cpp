#include "batch/plan/plan.hpp"

#include <algorithm>

#include "batch/plan/study_tables.hpp"
#include "batch/store/boards.hpp"
#include "src/formats/json.hpp"
#include "src/formats/start.hpp"
#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

bool needs_legal_rim(const Recipe& recipe, const std::vector<Rules>& rules) {
  return recipe.has(Trait::legal_only) || std::ranges::count(rules, Rules::legal) > 0;
}

std::string starts_that_build_on_given() {
  std::vector<std::string> names;
  for (const OperatorInfo* info : operators_of(Axis::start)) {
    if (info->has(Trait::builds_on_given)) names.emplace_back(info->name);
  }
  return join(names, ", ");
}

}  // namespace

void require_reachable(int target, std::span<const Puzzle> puzzles) {
  int most = 0;
  for (const Puzzle& puzzle : puzzles) most = std::max(most, puzzle.grid.max_score());
  if (!puzzles.empty() && target > most)
    refuse("a target of {} cannot be reached: a perfect board scores {}", target, most);
}

Plan::Plan(const Study& study, const Budget& forced, const ReadOptions& options)
    : variants_(study.variants) {
  space_.seeds = study.seeds;
  space_.frames = study.frames;
  for (const Rules rules : study.rules) {
    if (std::ranges::count(space_.rules, name_of(rules)) == 0)
      space_.rules.emplace_back(name_of(rules));
  }
  for (const Mention& mention : study.puzzles) {
    const auto add = [&] {
      for (const std::string& name : matching_files(mention.text)) {
        for (const Puzzle& puzzle : load_puzzles(name, options)) add_puzzle(puzzle);
      }
    };
    mention.place.empty() ? add() : at_place(mention.place, add);
  }
  for (const Puzzle& puzzle : study.made_puzzles) add_puzzle(puzzle);
  for (Variant& variant : variants_) {
    const Budget wanted =
        overlay(forced, overlay(variant.budget, overlay(study.budget, {default_iterations})));
    // What a run never looks at is not stored, so it cannot keep two equal runs out of one file.
    variant.budget = variant.recipe.uses_budget() ? wanted : Budget{};
    space_.variants.push_back(variant.name);
    space_.frame_limits.push_back(variant.frame_limit);
    space_.revisions.push_back(variant.recipe.revision());
  }
  space_.require_within_limit();
  add_frames(study, options);
  for (Variant& variant : variants_) {
    at_place(fmt::format("{}{}variant '{}'", variant.place, variant.place.empty() ? "" : ": ",
                         variant.name),
             [&] {
               check(variant, study.rules);
               const std::size_t index = starts_.size();
               starts_.push_back(read_starts(variant, study.rules, options));
               if (variant.named_by_board)
                 space_.variants[index] = variant.name = name_with_board(entry(index));
               require_storable_name("variant", variant.name);
             });
  }
}

void Plan::add_puzzle(const Puzzle& puzzle) {
  require_storable_name("puzzle", puzzle.name);
  const auto twin = std::ranges::find(puzzles_, puzzle.name, &Puzzle::name);
  if (twin == puzzles_.end()) {
    space_.puzzles.push_back(puzzle.name);
    puzzles_.push_back(puzzle);
  } else if (twin->fingerprint() != puzzle.fingerprint()) {
    refuse("two different puzzles have the name '{}'; rename one", puzzle.name);
  }
}

void Plan::add_frames(const Study& study, const ReadOptions& options) {
  if (study.frames == 0 && study.frames_from.empty()) return;
  for (const Puzzle& puzzle : puzzles_) {
    at_place(fmt::format("puzzle '{}'", puzzle.name), [&] {
      puzzle.require_legal_rim();
      if (study.frames_from.empty()) seeded_frames_.emplace_back(puzzle).frame(space_.seeds[0], 0);
    });
    if (study.frames_from.empty()) continue;
    const int listed =
        listed_frames_.emplace_back(read_frames(study.frames_from, puzzle, options)).size();
    if (study.frames > listed)
      refuse("{}: it holds {} frames, not the {} asked for", study.frames_from, listed,
             study.frames);
    if (study.frames == 0) space_.frames = listed;
  }
  space_.require_within_limit();
}

void Plan::check(const Variant& variant, const std::vector<Rules>& rules) const {
  const Recipe& recipe = variant.recipe;
  require_reachable(variant.budget.target, puzzles_);
  if (recipe.paced() && !variant.budget.timed())
    refuse("its start, {}, fits itself to the time, so it needs seconds",
           recipe[Axis::start].text());
  if (space_.frames > 0 && !variant.board.empty())
    refuse("it has a start board of its own, so it cannot run on frames");
  if (space_.frames > 0 && !recipe.has(Trait::builds_on_given))
    refuse("its start, {}, does not build on a frame; these do: {}", recipe[Axis::start].text(),
           starts_that_build_on_given());
  if (space_.frames == 0 && variant.board.empty() && recipe.has(Trait::needs_given))
    refuse("its start is a board, and none is given");
  Grid checked;
  for (const Puzzle& puzzle : puzzles_) {
    at_place(fmt::format("puzzle '{}'", puzzle.name), [&] {
      if (std::exchange(checked, puzzle.grid) != puzzle.grid) recipe.require_fit(puzzle.grid);
      if (needs_legal_rim(recipe, rules)) puzzle.require_legal_rim();
    });
  }
}

std::vector<Board> Plan::read_starts(const Variant& variant, const std::vector<Rules>& rules,
                                     const ReadOptions& options) const {
  std::vector<Board> starts;
  if (variant.board.empty()) return starts;
  if (!variant.recipe.has(Trait::builds_on_given))
    refuse("its start, {}, does not build on a board", variant.recipe[Axis::start].text());
  const Source source = variant.board_text ? *variant.board_text : boards_text(variant.board);
  for (const Puzzle& puzzle : puzzles_) {
    const Board& board = starts.emplace_back(read_start(source, puzzle, options).second);
    if (variant.recipe.has(Trait::starts_from_frame))
      at_place(source.name, [&] { return frame_of(puzzle, board); });
    if (needs_legal_rim(variant.recipe, rules))
      at_place(source.name, [&] { require_legal_cells(puzzle, board); });
  }
  return starts;
}

Catalog Plan::catalog() const {
  Catalog catalog;
  for (const Puzzle& puzzle : puzzles_) catalog.puzzles.push_back(PuzzleEntry::of(puzzle));
  for (std::size_t i = 0; i < variants_.size(); ++i) catalog.variants.push_back(entry(i));
  return catalog;
}

VariantEntry Plan::entry(std::size_t variant) const {
  VariantEntry made = variants_[variant].entry();
  if (!starts_[variant].empty())
    made.board = fmt::format("{:016x}", board_hash(starts_[variant].front()));
  return made;
}

Job Plan::job(const RunSpace::Point& point) {
  const Variant& variant = variants_[point.variant];
  Job job{space_.key(point), &puzzles_[point.puzzle], &variant.recipe, variant.budget};
  job.record.kind = variant.kind;
  Board& given = job.record.given;
  if (!starts_[point.variant].empty()) given = starts_[point.variant][point.puzzle];
  if (!listed_frames_.empty()) given = listed_frames_[point.puzzle][point.frame];
  if (!seeded_frames_.empty()) given = seeded_frames_[point.puzzle].frame(point.seed, point.frame);
  return job;
}

}  // namespace e2lab
