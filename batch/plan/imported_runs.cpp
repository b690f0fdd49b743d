#include "batch/plan/imported_runs.hpp"

#include <algorithm>
#include <filesystem>

#include "batch/plan/study_tables.hpp"
#include "src/formats/resolve.hpp"
#include "src/puzzle/builtin.hpp"
#include "src/puzzle/score.hpp"
#include "src/util/error.hpp"

namespace e2lab {
namespace {

constexpr std::array<std::string_view, 4> needed_columns = {"variant", "puzzle", "seed", "seconds"};
constexpr std::string_view what_a_header_needs =
    "it needs variant, puzzle, seed, seconds, and board or score";
/// The last two are those of e2lab's own export.
constexpr std::array<std::string_view, 3> board_columns = {"board", "board_edges", "url"};

}  // namespace

ImportedRuns::ImportedRuns(const Source& table, const Catalog& stored, Rules rules,
                           ReadOptions options)
    : file_(table.name),
      sheet_(table, needed_columns),
      rules_(rules),
      options_(std::move(options)),
      stored_(stored) {
  if (sheet_.header.cells.empty())
    refuse("{}: no line is a header; {}", file_, what_a_header_needs);
  at_place(place_of(sheet_.header.line), [&] { check_header(); });
  if (sheet_.rows.empty()) refuse("{}: it has a header, and no runs", file_);
  for (const Sheet::Entry& row : sheet_.rows) at_place(place_of(row.line), [&] { add(row); });
}

std::string ImportedRuns::place_of(int line) const {
  return fmt::format("{}, line {}", file_, line);
}

void ImportedRuns::check_header() const {
  const auto lacks = [&](std::string_view name) { return !sheet_.column(name); };
  const auto* absent = std::ranges::find_if(needed_columns, lacks);
  if (absent == needed_columns.end() &&
      !(lacks("score") && std::ranges::all_of(board_columns, lacks)))
    return;
  refuse("the header has no column {}; {}",
         absent != needed_columns.end() ? *absent : "board or score", what_a_header_needs);
}

std::string ImportedRuns::cell(const Sheet::Entry& row, std::string_view column) const {
  const std::optional<std::size_t> place = sheet_.column(column);
  return place ? row.cells[*place] : "";
}

std::int64_t ImportedRuns::whole(const Sheet::Entry& row, std::string_view column,
                                 std::int64_t most) const {
  // A spreadsheet may add ".0". Where it writes an exponent, it has dropped digits.
  const std::string text = cell(row, column);
  const std::size_t mark = std::min(text.find_first_of(".,"), text.size());
  const std::int64_t value = to_number<std::int64_t>(text.substr(0, mark)).value_or(-1);
  if (value < 0 || value > most || text.size() > mark + 3 ||
      text.find_first_not_of('0', mark + 1) != std::string::npos)
    refuse("{} must be a whole number from 0 to {}, not '{}'", column, most, excerpt(text));
  return value;
}

const Puzzle& ImportedRuns::puzzle_named(const std::string& name) {
  if (const auto known = puzzles_.find(name); known != puzzles_.end()) return known->second;
  if (name.empty()) refuse("it names no puzzle");
  const auto stored = std::ranges::find(stored_.puzzles, name, &PuzzleEntry::name);
  std::error_code absent;
  const std::string beside = path_beside(file_, name);
  const std::vector<Puzzle> found =
      stored != stored_.puzzles.end()
          ? std::vector{stored->puzzle()}
          : load_puzzles(builtin_puzzles(name).empty() && std::filesystem::exists(beside, absent)
                             ? beside
                             : name,
                         options_);
  if (found.size() > 1)
    refuse("'{}' stands for {} puzzles; name one, such as {}", name, found.size(), found[0].name);
  require_storable_name("puzzle", found[0].name);
  const Catalog more{.puzzles = {PuzzleEntry::of(found[0])}};
  for (Catalog* catalog : {&stored_, &catalog_}) catalog->absorb(more, "this line");
  return puzzles_[name] = found[0];
}

void ImportedRuns::read_result(const Sheet::Entry& row, const Puzzle& puzzle,
                               Record& record) const {
  std::string text;
  for (const std::string_view column : board_columns)
    text = text.empty() ? cell(row, column) : text;
  const bool has_score = !cell(row, "score").empty();
  if (has_score) record.score = static_cast<int>(whole(row, "score", puzzle.grid.max_score()));
  if (text.empty() && !has_score) refuse("it has neither a board nor a score");
  if (text.empty()) return;

  ReadOptions options = options_.at(place_of(row.line));
  options.expected = puzzle.grid;
  const PlacedBoard placed =
      place_board(read_document({"its board", text}, options), &puzzle, options);
  if (!placed.problems.empty())
    refuse("its board is not one of {}: {}", puzzle.name, placed.problems.front());
  if (const auto empty = std::ranges::count(placed.board, no_piece); empty > 0)
    refuse("its board has {}; fill the board, or give only the score",
           counted(empty, "empty cell"));
  const Edges edges = puzzle.edges(record.board = placed.board);
  record.rim_faults = rim_faults(puzzle.grid, edges);
  if (record.rim_faults > 0 && rules_named(record.rules) == Rules::legal)
    refuse("its board has a rim that is not all grey; such runs need --rules study");
  const int claimed = std::exchange(record.score, score(puzzle.grid, edges));
  if (has_score && claimed != record.score)
    options.warn(fmt::format("its board scores {}, not {}; the board's score is stored",
                             record.score, claimed));
}

void ImportedRuns::add(const Sheet::Entry& row) {
  const Puzzle& puzzle = puzzle_named(cell(row, "puzzle"));
  const std::string rules = lower_case(cell(row, "rules"));
  Record record{cell(row, "variant"), puzzle.name, whole(row, "seed", INT64_MAX),
                std::string(name_of(rules.empty() ? rules_ : rules_named(rules)))};
  require_storable_name("variant", record.variant);
  if (is_spreadsheet_error(record.variant)) refuse("its variant is the error {}", record.variant);
  record.kind = row_kind::imported.name;
  record.seconds = sheet_.number(cell(row, "seconds"), "seconds");
  if (record.seconds < 0) refuse("seconds must not be negative");
  read_result(row, puzzle, record);
  record.events = {{0, NAN, record.score}};
  record.seal();

  if (variants_.insert(record.variant).second) {
    if (variants_.size() > max_variants) refuse("a table may have {} variants", max_variants);
    const VariantEntry& entry =
        catalog_.variants.emplace_back(VariantEntry{.name = record.variant,
                                                    .about = "Another solver's runs.",
                                                    .family = "imported",
                                                    .kind = record.kind});
    const auto old = std::ranges::find(stored_.variants, entry.name, &VariantEntry::name);
    if (old != stored_.variants.end())
      Catalog{.variants = {*old}}.absorb({.variants = {entry}}, "this line");
  }
  const auto [earlier, added] = by_identity_.try_emplace(record.identity(), runs_.size());
  if (added) return runs_.push_back({std::move(record), row.line});
  if (const Run& twin = runs_[earlier->second]; twin.record.outcome() != record.outcome())
    refuse("line {} gives another result for {}; give each run a seed of its own", twin.line,
           record.describe());
}

void ImportedRuns::strike(const Record& stored) {
  const auto found = by_identity_.find(stored.identity());
  if (found == by_identity_.end()) return;
  Run& run = runs_[found->second];
  if (run.record.outcome() != stored.outcome()) {
    refuse("{}: the results file has another result for {}; use another seed, variant name or file",
           place_of(run.line), stored.describe());
  }
  run.is_new = false;
}

std::vector<const Record*> ImportedRuns::new_records() const {
  std::vector<const Record*> records;
  for (const Run& run : runs_) {
    if (run.is_new) records.push_back(&run.record);
  }
  return records;
}

}  // namespace e2lab
