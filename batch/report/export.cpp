#include "batch/report/export.hpp"

#include <algorithm>

#include "batch/record/fields.hpp"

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
  const auto last = static_cast<std::uint64_t>(record.iterations);
  std::size_t event = 0;
  for (std::uint64_t mark = 0; mark < last + step; mark += step) {
    const std::uint64_t iteration = std::min(mark, last);
    while (event + 1 < record.events.size() && record.events[event + 1].iteration <= iteration)
      ++event;
    emit(Fields(key).add("iteration", iteration).add("score", record.events.at(event).score));
  }
}

}  // namespace

const std::vector<std::string>& export_tables() {
  static const std::vector<std::string> names = {"runs", "events", "curves", "best", "rings"};
  return names;
}

void export_table(StoreReader& reader, std::string_view table, bool csv,
                  const std::function<void(const std::string&)>& print) {
  const bool revised = std::ranges::any_of(
      reader.catalog().variants, [](const VariantEntry& variant) { return variant.revision > 1; });
  bool needs_header = csv;
  const auto emit_for = [&](const Record& record) -> Emit {
    return [&](Fields row) {
      row.add_revision(record, revised);
      if (std::exchange(needs_header, false)) print(row.csv_header());
      print(csv ? row.csv() : row.json());
    };
  };
  const auto emit_run = [&](const Record& record) {
    emit_for(record)(std::move(
        Fields().add_record(record).add_board(reader.puzzle(record.puzzle), record.board)));
  };
  std::map<std::tuple<std::string, std::string, std::string, int>, Record> best;
  while (const Record* record = reader.next()) {
    if (table == "runs") {
      emit_run(*record);
    } else if (table == "best") {
      Record& held =
          best.try_emplace({record->rules, record->variant, record->puzzle, record->revision},
                           *record)
              .first->second;
      if (std::tuple(-record->score, record->seed, record->frame) <
          std::tuple(-held.score, held.seed, held.frame))
        held = *record;
    } else {
      const Fields key = Fields().add_key(*record);
      const Emit emit = emit_for(*record);
      if (table == "events") emit_list(key, record->events, emit);
      if (table == "rings") emit_list(key, record->rings, emit);
      if (table == "curves") emit_curve(key, *record, emit);
    }
  }
  for (const auto& entry : best) emit_run(entry.second);
}

}  // namespace e2lab
