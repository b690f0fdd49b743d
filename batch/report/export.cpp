#include "batch/report/export.hpp"

namespace e2lab {
namespace {

using Emit = std::function<void(const RowText&)>;

template <class Row>
void emit_list(const RowText& key, const std::vector<Row>& rows, const Emit& emit) {
  for (const Row& row : rows) {
    RowText line = key;
    for_each_of(columns_of<Row>,
                [&](const auto& column) { line.add(column.name, column.of(row)); });
    emit(line);
  }
}

void emit_curve(const RowText& key, const Record& record, const Emit& emit) {
  constexpr std::uint64_t step = 200;
  const auto last = static_cast<std::uint64_t>(record.iterations);
  std::size_t event = 0;
  for (std::uint64_t mark = 0; mark < last + step; mark += step) {
    const std::uint64_t iteration = std::min(mark, last);
    while (event + 1 < record.events.size() && record.events[event + 1].iteration <= iteration)
      ++event;
    emit(RowText(key).add("iteration", iteration).add("score", record.events.at(event).score));
  }
}

}  // namespace

const std::vector<std::string>& export_tables() {
  static const std::vector<std::string> names = {"runs", "events", "curves", "best", "rings"};
  return names;
}

void export_table(StoreReader& reader, std::string_view table, RowText::Format format,
                  const std::function<void(const std::string&)>& print) {
  bool needs_header = format == RowText::Format::csv;
  const Emit emit = [&](const RowText& row) {
    if (std::exchange(needs_header, false)) print(row.csv_header());
    print(row.line());
  };
  const auto emit_run = [&](const Record& record) {
    emit(RowText(format).add_record(record).add_board(reader.puzzle(record.puzzle), record.board));
  };
  std::map<std::tuple<std::string, std::string, std::string>, Record> best;
  while (const Record* record = reader.next()) {
    if (table == "runs") {
      emit_run(*record);
    } else if (table == "best") {
      Record& held =
          best.try_emplace({record->rules, record->variant, record->puzzle}, *record).first->second;
      if (std::tuple(-record->score, record->seed, record->frame) <
          std::tuple(-held.score, held.seed, held.frame))
        held = *record;
    } else {
      const RowText key = RowText(format).add_key(*record);
      if (table == "events") emit_list(key, record->events, emit);
      if (table == "rings") emit_list(key, record->rings, emit);
      if (table == "curves") emit_curve(key, *record, emit);
    }
  }
  for (const auto& entry : best) emit_run(entry.second);
}

}  // namespace e2lab
