#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

#include "batch/store/publisher.hpp"
#include "batch/store/reader.hpp"

namespace e2lab {

/// The one writer of a results file. A run is safe once `add` has returned.
class StoreWriter {
 public:
  /// Opens or creates the file, and shows `visit` each run that it already has. Refuses a file
  /// that is in use, unreadable, or at odds with `catalog`, and leaves it untouched.
  StoreWriter(std::string path, const Catalog& catalog,
              const std::function<void(const Record&)>& visit, StoreOptions options = {});
  ~StoreWriter();

  /// Calls `work`, which adds runs, and then `finish`, even if `work` throws. Meanwhile the `.h5`
  /// trails the journal by two seconds, or by ten times as long as its last update took, and
  /// nothing else may use HDF5.
  void publishing(const std::function<void()>& work);
  void throw_if_publishing_failed();

  void extend_catalog(const Catalog& catalog);
  void add(const Record& record);

  /// Leaves one file. It leaves the journal as well if another program goes on holding the file,
  /// or if a stop is asked for and the update would take long.
  void finish();

 private:
  void lock();
  void resume(const Catalog& catalog, const std::function<void(const Record&)>& visit);
  void salvage_journal();
  void remove_unused_journal() const;
  bool publish_journal(const Impatience& give_up);
  void keep_publishing(const std::stop_token& stop);
  /// Turns a failure to write `part` into an error that says what is safe and what to do.
  void writing(std::string_view part, const std::function<void()>& work) const;

  std::string name_;
  std::string path_;
  StoreOptions options_;
  std::optional<Descriptor> journal_;
  bool locked_ = false;
  std::int64_t file_id_ = 0;
  Catalog catalog_;
  /// The header and the catalog wait for the first run, so that an idle command changes nothing.
  std::string waiting_entries_;
  std::atomic<std::uint64_t> journal_end_ = 0;
  JournalPosition published_;
  std::mutex failure_mutex_;
  std::exception_ptr failure_;
  std::jthread background_;
};

}  // namespace e2lab
