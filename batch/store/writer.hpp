#pragma once

#include <atomic>
#include <functional>
#include <optional>

#include "batch/store/publisher.hpp"
#include "batch/store/reader.hpp"
#include "batch/store/write_lock.hpp"
#include "src/util/ticker.hpp"

namespace e2lab {

/// The one writer of a results file. A run is safe once `add` has returned.
class StoreWriter {
 public:
  /// Opens or creates the file, and shows `visit` each run that it already has. Refuses a file
  /// that is in use, unreadable, or at odds with `catalog`, and leaves it untouched.
  StoreWriter(std::string path, const Catalog& catalog,
              const std::function<void(const Record&)>& visit, StoreOptions options = {});

  /// Calls `work`, which adds runs, and then `finish`, even if `work` throws. Meanwhile the `.h5`
  /// trails the journal by two seconds, or by ten times as long as its last update took, and
  /// nothing else may use HDF5.
  void publishing(const std::function<void()>& work);
  void throw_if_publishing_failed() const {
    if (background_) background_->throw_if_failed();
  }

  [[nodiscard]] const Catalog& catalog() const { return catalog_; }

  void extend_catalog(const Catalog& catalog);
  void add(const Record& record) { add_entry(journal_entry(record)); }
  /// The same with its `journal_entry`, which any thread can make.
  void add_entry(const std::string& entry);

  /// Leaves one file. It leaves the journal as well if another program goes on holding the file,
  /// or if a stop is asked for and the update would take long.
  void finish();

 private:
  void resume(const Catalog& catalog, const std::function<void(const Record&)>& visit);
  void fold_journal();
  /// While `lingers` says so, it waits a moment for more rows, and takes those along.
  bool publish_journal(const Stop& stop, const std::function<bool()>& lingers = {});
  void publish_if_due(const Stop& end);
  void sync_if_due();
  /// Turns a failure to write `part` into an error that says what is safe and what to do.
  void writing(std::string_view part, const std::function<void()>& work) const;

  std::string name_;
  std::string path_;
  StoreOptions options_;
  WriteLock lock_;
  const Descriptor& journal_ = lock_.journal();
  std::int64_t file_id_ = 0;
  Catalog catalog_;
  /// The header and the catalog wait for the first run, so that an idle command changes nothing.
  std::string waiting_entries_;
  std::atomic<std::uint64_t> journal_end_ = 0;
  JournalPosition published_;
  bool keeps_up_ = true;  // false after an update that failed, which then waits its turn
  Stopwatch unsynced_;
  Stopwatch rested_;
  double rest_seconds_ = 0;
  std::optional<Ticker> background_;
};

}  // namespace e2lab
