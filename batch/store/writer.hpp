#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

#include "batch/store/publisher.hpp"

namespace e2lab {

/// The one writer of a results file. A run is safe once `add` has returned.
class StoreWriter {
 public:
  /// Opens or creates the file, and shows `visit` each run that it already has. Refuses a file
  /// that is in use, unreadable, or at odds with `catalog`, and leaves it untouched.
  StoreWriter(const std::string& path, const Catalog& catalog,
              const std::function<void(const Record&)>& visit);
  ~StoreWriter();

  /// From now on the `.h5` trails the journal by two seconds, or by ten times as long as the last
  /// update took. Nothing else may use HDF5 until `finish`.
  void publish_in_background();
  void throw_if_publishing_failed();

  void extend_catalog(const Catalog& catalog);
  void add(const Record& record);

  /// Leaves one file. If `stop` is set and that would take long, leaves the journal as well, and
  /// returns false.
  bool finish(const std::atomic<bool>& stop);

 private:
  void lock();
  void resume(const Catalog& catalog, const std::function<void(const Record&)>& visit);
  void remove_unused_journal() const;
  void keep_publishing(const std::stop_token& stop);
  /// Turns a failure to write into an error that says what is safe and what to do.
  void writing(const std::function<void()>& work) const;

  std::string name_;
  std::string path_;
  std::optional<Descriptor> journal_;
  std::optional<Publisher> publisher_;
  bool locked_ = false;
  Catalog catalog_;
  /// The header and the catalog wait for the first run, so that an idle command changes nothing.
  std::string waiting_entries_;
  std::atomic<std::uint64_t> journal_end_ = 0;
  std::mutex failure_mutex_;
  std::exception_ptr failure_;
  std::jthread background_;
};

}  // namespace e2lab
