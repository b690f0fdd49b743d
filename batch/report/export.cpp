#include "batch/report/export.hpp"

#include <algorithm>
#include <unordered_set>

#include "batch/record/fields.hpp"
#include "batch/report/paced_sizes.hpp"
#include "src/beam/schedule.hpp"

namespace e2lab {
namespace {

using Emit = std::function<void(Fields)>;

template <class Row>
void emit_list(const Fields& key, const std::vector<Row>& rows, const Emit& emit) {
  for (const Row& row : rows) {
    Fields line = key;
    for_each_of(columns_of<Row>,
                [&](const auto& column) { line.add(column.name, column.of(row)); });
    emit(std::move(line));
  }
}

void emit_curve(const Fields& key, const Record& record, const Emit& emit) {
  constexpr std::uint64_t step = 200;
  const auto last = static_cast<std::uint64_t>(std::max<std::int64_t>(record.iterations, 0));
  std::size_t event = 0;
  for (std::uint64_t mark = 0; mark < last + step; mark += step) {
    const std::uint64_t iteration = std::min(mark, last);
    while (event + 1 < record.events.size() && record.events[event + 1].iteration <= iteration)
      ++event;
    emit(Fields(key).add("iteration", iteration).add("score", record.events.at(event).score));
  }
}

void emit_widths(const Fields& key, const Record& record, const Results& results,
                 const Emit& emit) {
  const Puzzle& puzzle = results.index().puzzle(record);
  for (int step = 0;
       const std::uint64_t size : paced_sizes(record, results.variant(record), puzzle)) {
    const auto [width, kept] = unpacked(size);
    emit(Fields(key).add("step", step++).add("width", width).add("kept", kept));
  }
}

}  // namespace

const std::vector<std::string>& export_tables() {
  static const std::vector<std::string> names = {"runs", "events", "curves",
                                                 "best", "rings",  "widths"};
  return names;
}

void export_table(Results& results, ExportOptions& options,
                  const std::function<void(const std::string&)>& print) {
  const std::string& table = options.table;
  const bool csv = options.csv;
  bool needs_header = csv;
  const auto print_row = [&](const Fields& row) {
    if (std::exchange(needs_header, false)) print(row.csv(true));
    print(csv ? row.csv() : row.json());
  };
  const auto emit_run = [&](const Record& record) {
    const Puzzle& puzzle = results.index().puzzle(record);
    Fields row = Fields().add_run(record, puzzle);
    if (options.known && record.is_bare_score()) row.add_nearest({}).add("new", nullptr);
    if (options.known && !record.is_bare_score())
      row.add_nearest(options.known->nearest(puzzle, puzzle.edges(record.board)));
    print_row(row);
  };

  std::map<std::tuple<std::string, std::string, std::string, int>, Record> best;
  std::unordered_set<std::string> seen;
  while (const Record* record = results.next()) {
    if (record->score < options.min_score) continue;
    if (options.distinct &&
        (record->is_bare_score() || record->found_nothing_new() ||
         !seen.insert(board_id(results.index().puzzle(*record), record->board)).second))
      continue;
    if (table == "runs") {
      emit_run(*record);
    } else if (table == "best") {
      Record& held =
          best.try_emplace({record->rules, record->variant, record->puzzle, record->revision},
                           *record)
              .first->second;
      if (record->rank() > held.rank()) held = *record;
    } else {
      const Fields key = Fields().add_key(*record);
      const Emit emit = [&](Fields row) {
        if (record->iterations == missing) row.add("iteration", nullptr);
        print_row(row.add("revision", record->revision).add("score_check", record->score_check));
      };
      if (table == "events") emit_list(key, record->events, emit);
      if (table == "rings") emit_list(key, record->rings, emit);
      if (table == "curves") emit_curve(key, *record, emit);
      if (table == "widths") emit_widths(key, *record, results, emit);
    }
  }
  for (const auto& entry : best) emit_run(entry.second);
}

}  // namespace e2lab
