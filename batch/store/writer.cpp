#include "batch/store/writer.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <condition_variable>
#include <filesystem>

#include "batch/store/reader.hpp"
#include "src/util/error.hpp"

namespace e2lab {
namespace {

using Seconds = std::chrono::duration<double>;
constexpr Seconds shortest_interval{2};
constexpr double rest_factor = 10;
constexpr double seconds_after_stop = 0.4;

}  // namespace

StoreWriter::StoreWriter(const std::string& path, const Catalog& catalog,
                         const std::function<void(const Record&)>& visit)
    : name_(path) {
  lock();
  try {
    publisher_.emplace(path_, *journal_);
    if (!std::filesystem::exists(path_)) {
      if (journal_->size() > 0)
        refuse(
            "{0}: it is gone, but {0}.journal holds runs of it; put the file back, or delete the "
            "journal to start afresh",
            name_);
      writing([&] { publisher_->create(); });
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
  try {
    path_ = std::filesystem::weakly_canonical(name_);
    if (name_.empty() ||
        (std::filesystem::exists(path_) && !std::filesystem::is_regular_file(path_)))
      refuse("'{}': it is not a plain file", name_);
    if (std::filesystem::exists(path_) && access(path_.c_str(), W_OK) != 0)
      refuse("{}: it is read-only", name_);
    journal_.emplace(journal_path(path_), O_RDWR | O_CREAT);
    locked_ = journal_->try_lock(journal_path(path_));
  } catch (const std::system_error& error) {
    refuse("{}: cannot write there: {}", name_, error.code().message());
  }
  if (!locked_)
    refuse("{}: another e2lab is writing it; wait for that one, or use another file", name_);
}

void StoreWriter::resume(const Catalog& catalog, const std::function<void(const Record&)>& visit) {
  StoreReader reader(name_);
  catalog_ = reader.catalog();
  at_place(name_, [&] { catalog_.absorb(catalog); });
  while (const Record* record = reader.next_unscored()) visit(*record);

  // A power cut can leave the journal behind the file. It then starts again.
  const JournalPosition end = reader.journal_end();
  journal_end_ = end.row < reader.published_rows() ? 0 : end.offset;
  writing([&] { journal_->truncate(journal_end_); });
  publisher_->discard_draft();
  if (journal_end_ == 0)
    waiting_entries_ = journal_entry(JournalHeader{reader.file_id(), reader.published_rows()});
  waiting_entries_ += journal_entry(catalog_);
}

void StoreWriter::remove_unused_journal() const {
  std::error_code unreachable;
  const std::string journal = path_ + ".journal";
  if (locked_ && std::filesystem::file_size(journal, unreachable) == 0)
    std::filesystem::remove(journal, unreachable);
}

void StoreWriter::writing(const std::function<void()>& work) const {
  const auto fail = [&](const std::string& cause) {
    throw std::runtime_error(
        fmt::format("{}: cannot write: {}. The finished runs are safe; with room to write, the "
                    "same command resumes",
                    name_, cause));
  };
  try {
    work();
  } catch (const std::system_error& error) {
    fail(error.code().message());
  } catch (const hdf5::Error& error) {
    fail(error.what());
  }
}

void StoreWriter::extend_catalog(const Catalog& catalog) {
  at_place(name_, [&] { catalog_.absorb(catalog); });
  waiting_entries_ += journal_entry(catalog_);
}

void StoreWriter::add(const Record& record) {
  const std::string entries = waiting_entries_ + journal_entry(record);
  writing([&] {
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

void StoreWriter::throw_if_publishing_failed() {
  const std::scoped_lock guard(failure_mutex_);
  if (failure_) std::rethrow_exception(failure_);
}

void StoreWriter::publish_in_background() {
  background_ = std::jthread([this](const std::stop_token& stop) {
    try {
      writing([&] { keep_publishing(stop); });
    } catch (...) {
      const std::scoped_lock guard(failure_mutex_);
      failure_ = std::current_exception();
    }
  });
}

void StoreWriter::keep_publishing(const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock held(mutex);
  std::condition_variable_any alarm;
  const auto stopping = [&] { return stop.stop_requested(); };
  const Clock clock;
  for (double due = 0; !alarm.wait_for(held, stop, shortest_interval, stopping);) {
    journal_->sync();
    const double began = clock.seconds();
    if (began < due) continue;
    publisher_->publish(journal_end_, stopping);
    due = clock.seconds() + rest_factor * (clock.seconds() - began);
  }
}

bool StoreWriter::finish(const std::atomic<bool>& stop) {
  background_ = {};
  const Clock clock;
  double last_undisturbed = 0;
  const auto give_up = [&] {
    if (!stop) last_undisturbed = clock.seconds();
    return clock.seconds() - last_undisturbed > seconds_after_stop;
  };
  writing([&] {
    if (journal_end_ > 0 && !publisher_->publish(journal_end_, give_up)) return;
    std::filesystem::remove(path_ + ".journal");
    locked_ = false;
  });
  return !locked_;
}

}  // namespace e2lab
