#include "batch/store/writer.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <condition_variable>
#include <cstring>
#include <filesystem>

#include "batch/files/draft.hpp"
#include "src/util/error.hpp"
#include "src/util/file_claims.hpp"

namespace e2lab {
namespace {

constexpr std::chrono::seconds shortest_interval{2};
constexpr double rest_factor = 10;
constexpr double seconds_after_stop = 0.4;
constexpr double seconds_to_wait_for_writing = 30;
constexpr std::string_view the_file;
constexpr std::string_view its_journal = " its journal";

bool is_lack_of_room(int code) { return code == ENOSPC || code == EDQUOT || code == EFBIG; }

}  // namespace

StoreWriter::StoreWriter(std::string path, const Catalog& catalog,
                         const std::function<void(const Record&)>& visit, StoreOptions options)
    : name_(std::move(path)), path_(follow_links(name_)), options_(std::move(options)) {
  lock();
  try {
    if (is_foreign_journal(*journal_)) {
      refuse("{}: its journal needs the name {}, which another file has; move that one away", name_,
             journal_path(path_));
    }
    if (!std::filesystem::exists(path_)) {
      if (journal_->size() > 0)
        refuse(
            "{0}: it is gone, but {0}.journal holds runs of it; put the file back, or delete the "
            "journal to start afresh",
            name_);
      writing(the_file, [&] { publish_empty(path_); });
    }
    resume(catalog, visit);
  } catch (...) {
    remove_unused_journal();
    throw;
  }
}

StoreWriter::~StoreWriter() {
  background_ = {};
  remove_unused_journal();
}

void StoreWriter::lock() {
  const std::string journal = journal_path(path_);
  std::error_code unreachable;
  if (std::filesystem::exists(path_, unreachable)) {
    if (!std::filesystem::is_regular_file(path_)) refuse("'{}': it is not a plain file", name_);
    if (access(path_.c_str(), W_OK) != 0) refuse("{}: it is read-only", name_);
  }
  const char* step = "write there";
  try {
    if (std::filesystem::exists(journal, unreachable)) step = "write its journal";
    journal_.emplace(journal, O_RDWR | O_CREAT);
    step = "lock its journal";
    locked_ = journal_->try_lock(Descriptor::Lock::exclusive) && journal_->is_at(journal);
  } catch (const std::system_error& error) {
    refuse("{}: cannot {}: {}", name_, step, error.code().message());
  }
  if (!locked_)
    refuse("{}: another e2lab is writing it; wait for that one, or use another file", name_);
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
  Draft::discard_abandoned(path_);
  if (state.journal_has_gaps) salvage_journal();
  // The journal starts again if the file has all of it. A power cut can leave it behind the file.
  const bool afresh = state.journal_has_gaps || state.journal_end.row < state.published_rows ||
                      state.journal_end.offset == 0;
  journal_end_ = afresh ? 0 : state.journal_end.offset;
  writing(its_journal, [&] { journal_->truncate(journal_end_); });
  journal_->resemble(path_);
  if (afresh) waiting_entries_ = journal_entry(JournalHeader{file_id_, rows});
  waiting_entries_ += journal_entry(catalog_);
}

void StoreWriter::salvage_journal() {
  StoreReader reader(name_);
  for (std::uint64_t row = 0; row < reader.state().published_rows; ++row) reader.next();
  const auto next_run = [&](Record& record, std::uint64_t /*rows*/) {
    const Record* sound = reader.next();
    if (sound != nullptr) record = *sound;
    return sound != nullptr;
  };
  writing(the_file, [&] {
    publish(path_, {file_id_, next_run, [&] { return reader.catalog(); }}, [] { return false; });
  });
}

void StoreWriter::remove_unused_journal() const {
  std::error_code unreachable;
  const std::string journal = path_ + ".journal";
  if (locked_ && std::filesystem::file_size(journal, unreachable) == 0)
    std::filesystem::remove(journal, unreachable);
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
  at_place(name_, [&] { catalog_.absorb(catalog); });
  waiting_entries_ += journal_entry(catalog_);
}

void StoreWriter::add(const Record& record) {
  const std::string entries = waiting_entries_ + journal_entry(record);
  writing(its_journal, [&] {
    try {
      journal_->write(journal_end_, entries);
    } catch (const std::system_error&) {
      // Or a shorter entry would leave part of this one behind it.
      journal_->truncate(journal_end_);
      throw;
    }
  });
  journal_end_ += entries.size();
  waiting_entries_.clear();
}

bool StoreWriter::publish_journal(const Impatience& give_up) {
  const std::uint64_t end = journal_end_;
  if (published_.offset == end) return true;
  JournalCursor cursor(*journal_, published_, end);
  const Additions additions{
      file_id_, [&](Record& record, std::uint64_t rows) { return cursor.next_run(record, rows); },
      [&] {
        if (cursor.has_gaps() || cursor.position().offset != end)
          refuse("its journal was damaged while it was being written");
        return cursor.catalog().value_or(Catalog{});
      }};
  if (!publish(path_, additions, give_up)) return false;
  published_ = cursor.position();
  return true;
}

void StoreWriter::throw_if_publishing_failed() {
  const std::scoped_lock guard(failure_mutex_);
  if (failure_) std::rethrow_exception(failure_);
}

void StoreWriter::keep_publishing(const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock held(mutex);
  std::condition_variable_any alarm;
  const auto stopping = [&] { return stop.stop_requested(); };
  const Clock clock;
  for (double due = 0; !alarm.wait_for(held, stop, shortest_interval, stopping);) {
    writing(its_journal, [&] { journal_->sync(); });
    const double began = clock.seconds();
    if (began < due) continue;
    writing(the_file, [&] {
      // The runs wait in the journal, and the next update takes them along.
      try {
        publish_journal(stopping);
      } catch (const HeldElsewhere&) {
        return;
      } catch (const std::bad_alloc&) {
        return;
      }
    });
    due = clock.seconds() + rest_factor * (clock.seconds() - began);
  }
}

void StoreWriter::publishing(const std::function<void()>& work) {
  try {
    background_ = std::jthread([this](const std::stop_token& stop) {
      try {
        keep_publishing(stop);
      } catch (...) {
        const std::scoped_lock guard(failure_mutex_);
        failure_ = std::current_exception();
      }
    });
  } catch (const std::system_error&) {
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
  background_ = {};
  const Clock clock;
  double last_undisturbed = 0;
  const auto give_up = [&] {
    if (!options_.stopped()) last_undisturbed = clock.seconds();
    return clock.seconds() - last_undisturbed > seconds_after_stop;
  };
  bool published = false;
  writing(the_file, [&] {
    try {
      when_released(name_, seconds_to_wait_for_writing, options_,
                    [&] { published = publish_journal(give_up); });
    } catch (const HeldElsewhere& held) {
      options_.warn(fmt::format(
          "{}: {}. The new runs are safe in its journal, and the same command then adds them",
          name_, held.what()));
    }
  });
  writing(its_journal, [&] {
    if (!published) return journal_->sync();
    std::filesystem::remove(path_ + ".journal");
    locked_ = false;
  });
}

}  // namespace e2lab
