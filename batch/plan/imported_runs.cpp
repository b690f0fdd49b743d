#include "batch/plan/imported_runs.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "batch/plan/study_tables.hpp"
#include "src/formats/official.hpp"
#include "src/formats/start.hpp"
#include "src/puzzle/builtin.hpp"
#include "src/puzzle/score.hpp"

namespace e2lab {
namespace {

/// Orders a run's events by time, and keeps those that are a new best.
void keep_new_bests(Record& record) {
  std::ranges::sort(record.events, {},
                    [](const Event& event) { return std::pair(event.seconds, -event.score); });
  std::vector<Event> kept;
  for (const Event& event : record.events) {
    if (kept.empty() || event.score > kept.back().score) kept.push_back(event);
  }
  record.events = std::move(kept);
}

}  // namespace

ImportedRuns::ImportedRuns(const Source& table, Catalog stored, Options options)
    : file_(table.name),
      options_(std::move(options)),
      table_(table, options_.fields),
      stored_(std::move(stored)) {
  table_.require_any(table_.is_set("board")
                         ? std::vector<std::string>{"score", "board"}
                         : std::vector<std::string>{"score", "board", "board_edges", "url"});
  for (const char* field : {"variant", "puzzle", "seed"}) table_.require_any({field});
  if (options_.events) table_.require_any({"seconds"});
  std::vector<Record> records;
  for (const Row& row : table_.rows())
    records.push_back(at_place(table_.place_of(row.line), [&] { return read(row); }));
  if (!options_.events) give_seeds_to_like_lines(records);
  for (std::size_t i = 0; i < records.size(); ++i) {
    const int line = table_.rows()[i].line;
    at_place(table_.place_of(line), [&] { add(std::move(records[i]), line); });
  }
  for (Run& run : runs_) {
    keep_new_bests(run.record);
    run.record.seal();
  }
}

Record ImportedRuns::read(const Row& row) {
  const Source board = board_of(row);
  const Puzzle& puzzle = puzzle_of(row, board);
  const std::string rules = lower_case(table_.value(row, "rules"));
  Record record{table_.text(row, "variant"), puzzle.name, table_.whole(row, "seed", INT64_MAX),
                std::string(name_of(rules.empty() ? options_.rules : rules_named(rules)))};
  record.kind = row_kind::imported.name;
  note_variant(record.variant);
  if (table_.number(row, "frame") >= 0)
    record.frame = static_cast<int>(table_.whole(row, "frame", max_frames));
  const double seconds = table_.number(row, "seconds");
  if (seconds < 0) refuse("seconds must not be negative");
  if (options_.events && std::isnan(seconds)) refuse("an event needs its seconds");
  record.seconds =
      options_.events ? std::fmax(seconds, table_.number(row, "run_seconds")) : seconds;
  read_result(row, board, puzzle, record);
  record.events = {{0, options_.events ? seconds : NAN, record.score}};
  return record;
}

std::string ImportedRuns::path_of(const std::string& name) const {
  std::error_code absent;
  const std::string beside = path_beside(file_, name);
  return !std::filesystem::exists(beside, absent) && std::filesystem::exists(name, absent) ? name
                                                                                           : beside;
}

Source ImportedRuns::board_of(const Row& row) const {
  std::string text = table_.value(row, "board");
  const auto is_codes = [&] { return text.find_first_not_of("0123456789-[], ") == text.npos; };
  // The columns of e2lab's own export. Codes mean something only with its order of the pieces.
  for (const char* column : {"url", "board_edges"}) {
    if (!table_.is_set("board") && is_codes() && !table_.value(row, column).empty())
      text = table_.value(row, column);
  }
  if (text.empty()) return {};
  if (is_codes()) text = fmt::format(R"({{"board": [{}]}})", fmt::join(split(text, "[], "), ","));
  if (is_literal(lower_case(text))) return {"its board", text};
  try {
    return read_file(path_of(text));
  } catch (const InputError& error) {
    refuse("its board, {}; --set board= leaves the boards out", error.what());
  }
}

const Puzzle& ImportedRuns::puzzle_of(const Row& row, const Source& board) {
  const std::string name = table_.text(row, "puzzle");
  if (const auto known = puzzles_.find(name); known != puzzles_.end()) return known->second;
  if (name.empty()) refuse("it names no puzzle");
  std::vector<Puzzle> found = builtin_puzzles(name);
  std::error_code absent;
  const auto stored = std::ranges::find(stored_.puzzles, name, &PuzzleEntry::name);
  const std::string path = path_of(name);
  if (stored != stored_.puzzles.end()) {
    found = {stored->puzzle()};
  } else if (!found.empty() || is_literal(name) || std::filesystem::exists(path, absent)) {
    found = load_puzzles(found.empty() ? path : name, options_.reading);
  } else if (!board.text.empty() && !board.text.starts_with('{')) {
    // A whole board shows its pieces. With the official ones, only its pins tell which puzzle it
    // is.
    Puzzle own = read_start(board, std::nullopt, {}).first;
    if (!is_official(own) || own.name == name) found = {own};
    if (!found.empty()) {
      found[0].name = name;
      options_.reading.warn(fmt::format(
          "{}: took the pieces of '{}' from its board. To set it beside runs of e2lab, give its "
          "file with --set puzzle=FILE",
          table_.place_of(row.line), excerpt(name)));
    }
  }
  if (found.empty())
    refuse(
        "its puzzle '{}' is not built in, in the results file or a file beside the table; name "
        "it with --set puzzle=NAME, or a file",
        excerpt(name));
  if (found.size() > 1)
    refuse("'{}' stands for {} puzzles; name one, such as {}", name, found.size(), found[0].name);
  require_storable_name("puzzle", found[0].name);
  const Catalog more{.puzzles = {PuzzleEntry::of(found[0])}};
  for (Catalog* catalog : {&stored_, &catalog_}) catalog->absorb(more, "this line");
  return puzzles_[name] = found[0];
}

void ImportedRuns::read_result(const Row& row, const Source& board, const Puzzle& puzzle,
                               Record& record) const {
  const bool has_score = !table_.value(row, "score").empty();
  if (has_score)
    record.score = static_cast<int>(table_.whole(row, "score", puzzle.grid.max_score()));
  if (board.text.empty() && !has_score) refuse("it has neither a board nor a score");
  if (board.text.empty()) return;

  ReadOptions options = options_.reading.at(table_.place_of(row.line));
  options.expected = puzzle.grid;
  const Document document = read_document(board, options);
  if (!document.has_board()) refuse("{} is a puzzle, and no board", board.name);
  const PlacedBoard placed = place_board(document, &puzzle, options);
  if (!placed.problems.empty())
    refuse("its board is not one of {}: {}", puzzle.name, placed.problems.front());
  const Edges edges = puzzle.edges(record.board = placed.board);
  record.rim_faults = rim_faults(puzzle.grid, edges);
  if (record.rim_faults > 0 && rules_named(record.rules) == Rules::legal)
    refuse("its board has a rim that is not all grey; such runs need --rules study");
  const int claimed = std::exchange(record.score, score(puzzle.grid, edges));
  if (has_score && claimed != record.score)
    options.warn(fmt::format("its board scores {}, not {}; the board's score is stored",
                             record.score, claimed));
  if (record.frame < 0) return;
  // Runs pair by their frames, and not by the numbers of those.
  record.given = puzzle.pinned_board();
  for (const int cell : puzzle.grid.ring(0)) record.given[cell] = record.board[cell];
}

void ImportedRuns::note_variant(const std::string& name) {
  if (!variants_.insert(name).second) return;
  require_storable_name("variant", name);
  if (is_spreadsheet_error(name)) refuse("its variant is the error {}", name);
  if (variants_.size() > max_variants) refuse("a table may have {} variants", max_variants);
  catalog_.variants.push_back({.name = name,
                               .about = "Another solver's runs.",
                               .family = "imported",
                               .kind = row_kind::imported.name});
  const auto old = std::ranges::find(stored_.variants, name, &VariantEntry::name);
  if (old != stored_.variants.end() && old->traits().is_ours)
    refuse(
        "variant '{}' already has rows of e2lab's own; give these other names, as with --set "
        "'variant=their-{{variant}}'",
        name);
}

// In e2lab's own export, polished boards and the revisions of a variant may share a seed.
void ImportedRuns::give_seeds_to_like_lines(std::vector<Record>& records) const {
  const auto run_id = [&](std::size_t line) { return table_.value(table_.rows()[line], "run_id"); };
  std::map<std::uint64_t, std::set<std::string>> ids;
  for (std::size_t line = 0; line < records.size(); ++line)
    ids[records[line].identity()].insert(run_id(line));
  for (std::size_t line = 0; line < records.size(); ++line) {
    const std::optional<std::int64_t> id = to_number<std::int64_t>(run_id(line));
    if (ids[records[line].identity()].size() < 2 || !(id >= 0)) continue;
    records[line].seed = *id;
    options_.reading.warn(file_ + ": runs that share a seed have their run_id in its place");
  }
}

void ImportedRuns::add(Record record, int line) {
  record.seal();
  const auto [earlier, added] = by_identity_.try_emplace(record.identity(), runs_.size());
  if (added) return runs_.push_back({std::move(record), line});
  Record& twin = runs_[earlier->second].record;
  if (options_.events) {
    twin.events.push_back(record.events.front());
    twin.seconds = std::max(twin.seconds, record.seconds);
    if (std::pair(record.score, record.placed) <= std::pair(twin.score, twin.placed)) return;
    record.events = std::move(twin.events);
    record.seconds = twin.seconds;
    twin = std::move(record);
  } else if (twin.outcome() != record.outcome()) {
    refuse(
        "line {} gives another result for {}; give each run a seed of its own, or if the lines "
        "are a run's progress, add --events",
        runs_[earlier->second].line, record.describe());
  }
}

void ImportedRuns::strike(const Record& stored) {
  const auto found = by_identity_.find(stored.identity());
  if (found == by_identity_.end()) return;
  Run& run = runs_[found->second];
  if (run.record.outcome() != stored.outcome()) {
    refuse("{}: the results file has another result for {}; use another seed, variant name or file",
           table_.place_of(run.line), stored.describe());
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
