#include "batch/store/writer.hpp"

#include <filesystem>
#include <thread>

#include "src/util/error.hpp"
#include "src/util/file_claims.hpp"

namespace e2lab {
namespace {

constexpr double shortest_interval = 2;
constexpr double rest_factor = 10;
/// Rows that come this fast would take a while to add at the end, with all other threads idle.
constexpr double flood_bytes_a_second = 2e6;
constexpr double seconds_between_looks = 0.02;
constexpr double seconds_after_stop = 0.4;
constexpr double seconds_to_wait_for_writing = 30;
constexpr std::string_view the_file;
constexpr std::string_view its_journal = " its journal";

bool is_lack_of_room(int code) { return code == ENOSPC || code == EDQUOT || code == EFBIG; }

}  // namespace

StoreWriter::StoreWriter(std::string path, const Catalog& catalog,
                         const std::function<void(const Record&)>& visit, StoreOptions options)
    : name_(std::move(path)),
      path_(follow_links(name_)),
      options_(std::move(options)),
      lock_(name_) {
  if (is_foreign_journal(journal_)) {
    refuse("{}: its journal needs the name {}, which another file has; move that one away", name_,
           journal_path(path_));
  }
  if (!std::filesystem::exists(path_)) {
    if (journal_.size() > 0)
      refuse(
          "{0}: it is gone, but {0}.journal holds runs of it; put the file back, or delete the "
          "journal to start afresh",
          name_);
    writing(the_file, [&] { publish_empty(path_); });
  }
  resume(catalog, visit);
}

void StoreWriter::resume(const Catalog& catalog, const std::function<void(const Record&)>& visit) {
  StoreReader reader(name_, options_);
  reader.require_extensible();
  catalog_ = reader.catalog();
  at_place(name_, [&] { catalog_.absorb(catalog); });
  std::uint64_t rows = 0;
  for (; const Record* record = reader.next(); ++rows) visit(*record);

  const StoreReader::State& state = reader.state();
  file_id_ = state.file_id;
  const bool folds = state.journal_has_gaps || state.journal_is_old;
  if (folds) fold_journal();
  // The journal starts again if the file has all of it. A power cut can leave it behind the file.
  const bool afresh =
      folds || state.journal_end.row < state.published_rows || state.journal_end.offset == 0;
  journal_end_ = afresh ? 0 : state.journal_end.offset;
  writing(its_journal, [&] { journal_.truncate(journal_end_); });
  journal_.resemble(path_);
  if (afresh) waiting_entries_ = journal_entry(JournalHeader{file_id_, rows});
  waiting_entries_ += journal_entry(catalog_);
}

// For a journal that cannot be added to: the reader knows which of its rows are sound and new.
void StoreWriter::fold_journal() {
  StoreReader reader(name_);
  reader.skip(reader.state().published_rows);
  const auto next_run = [&](Record& record, std::uint64_t /*rows*/) {
    const Record* sound = reader.next();
    if (sound != nullptr) record = *sound;
    return sound != nullptr;
  };
  writing(the_file, [&] {
    publish(path_, {file_id_, next_run, [&] { return reader.catalog(); }}, never_stop);
  });
}

void StoreWriter::writing(std::string_view part, const std::function<void()>& work) const {
  const auto fail = [&](const std::string& cause, bool room) {
    throw std::runtime_error(fmt::format(
        "{}: cannot write{}: {}. The finished runs are safe; {}the same command resumes", name_,
        part, cause, room ? "with room to write, " : ""));
  };
  try {
    work();
  } catch (const std::system_error& error) {
    fail(error.code().message(), is_lack_of_room(error.code().value()));
  } catch (const std::runtime_error& error) {
    fail(error.what(), false);
  }
}

void StoreWriter::extend_catalog(const Catalog& catalog) {
  if (at_place(name_, [&] { return catalog_.absorb(catalog); }))
    waiting_entries_ += journal_entry(catalog_);
}

void StoreWriter::add_entry(const std::string& entry) {
  const std::string entries = waiting_entries_ + entry;
  writing(its_journal, [&] {
    try {
      journal_.write(journal_end_, entries);
    } catch (const std::system_error&) {
      // Or a shorter entry would leave part of this one behind it.
      journal_.truncate(journal_end_);
      throw;
    }
  });
  journal_end_ += entries.size();
  waiting_entries_.clear();
}

bool StoreWriter::publish_journal(const Stop& stop, const std::function<bool()>& lingers) {
  if (published_.offset == journal_end_) return true;
  JournalCursor cursor(journal_, published_, journal_end_);
  bool is_last_look = !lingers;
  const auto next_run = [&](Record& record, std::uint64_t rows) {
    while (!cursor.next_run(record, rows)) {
      if (is_last_look) return false;
      is_last_look = !lingers();
      cursor.extend(journal_end_);
    }
    return true;
  };
  const Additions additions{file_id_, next_run, [&] {
                              if (cursor.has_gaps() || cursor.position().offset != cursor.end())
                                refuse("its journal was damaged while it was being written");
                              return cursor.catalog().value_or(Catalog{});
                            }};
  if (!publish(path_, additions, stop)) return false;
  published_ = cursor.position();
  return true;
}

void StoreWriter::sync_if_due() {
  if (unsynced_.seconds() < shortest_interval) return;
  writing(its_journal, [&] { journal_.sync(); });
  unsynced_ = {};
}

void StoreWriter::publish_if_due(const Stop& end) {
  sync_if_due();
  const bool is_flood = keeps_up_ && static_cast<double>(journal_end_ - published_.offset) >
                                         flood_bytes_a_second * std::max(rested_.seconds(), 1.0);
  if (!is_flood && rested_.seconds() < std::max(rest_seconds_, shortest_interval)) return;
  const Stopwatch update;
  // In a flood, the time until the next update is spent in this one, adding rows as they come.
  double first_pause = 0;
  const auto lingers = [&] {
    if (first_pause == 0) rest_seconds_ = rest_factor * (first_pause = update.seconds());
    sync_if_due();
    if (!end.requested())
      std::this_thread::sleep_for(std::chrono::duration<double>(seconds_between_looks));
    return !end.requested() && !options_.stop->requested() &&
           update.seconds() < std::max(rest_seconds_, shortest_interval);
  };
  keeps_up_ = false;
  writing(the_file, [&] {
    // The runs wait in the journal, and the next update takes them along.
    try {
      keeps_up_ = is_flood ? publish_journal(*options_.stop, lingers) : publish_journal(end);
    } catch (const HeldElsewhere&) {
      return;
    } catch (const std::bad_alloc&) {
      return;
    }
  });
  if (first_pause == 0) rest_seconds_ = rest_factor * update.seconds();
  rested_ = {};
}

void StoreWriter::publishing(const std::function<void()>& work) {
  background_.emplace(seconds_between_looks, [this](const Stop& stop) { publish_if_due(stop); });
  if (!background_->ticking()) {
    options_.warn(fmt::format(
        "the system allows no more threads, so the runs reach {} from its journal only at the end",
        name_));
  }
  try {
    work();
  } catch (...) {
    try {
      finish();
    } catch (const std::exception&) {
      // The first error is the one to report, and the journal keeps the runs.
    }
    throw;
  }
  finish();
}

void StoreWriter::finish() {
  background_.reset();
  // After a stop the update gets a moment, which is enough for a small file.
  const bool stopped = options_.stop->requested();
  const Stop stop(stopped ? nullptr : options_.stop, stopped ? seconds_after_stop : INFINITY);
  bool published = false;
  writing(the_file, [&] {
    try {
      when_released(name_, seconds_to_wait_for_writing, options_,
                    [&] { published = publish_journal(stop); });
    } catch (const HeldElsewhere& held) {
      options_.warn(fmt::format(
          "{}: {}. The new runs are safe in its journal, and the same command then adds them",
          name_, held.what()));
    }
  });
  writing(its_journal, [&] {
    if (!published) return journal_.sync();
    std::filesystem::remove(path_ + ".journal");
  });
}

}  // namespace e2lab
