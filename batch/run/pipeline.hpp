#pragma once

#include <optional>

#include "batch/record/catalog.hpp"
#include "batch/record/job.hpp"
#include "batch/store/held_file.hpp"

namespace e2lab {

/// What a command wants run. `next` is called from one thread at a time, and so is
/// `finished`; but unless it is `one_at_a_time`, the two may run side by side.
class JobSource {
 public:
  virtual ~JobSource() = default;

  /// The puzzles and variants of its rows.
  [[nodiscard]] virtual Catalog catalog() const { return {}; }
  /// What `merge` needs to name the rows that are missing: a `RunSpace` as JSON, or nothing.
  [[nodiscard]] virtual std::string plan() const { return ""; }
  /// Whether a job is asked for only when the last has finished, and has all the threads.
  [[nodiscard]] virtual bool one_at_a_time() const { return false; }

  /// Told each row that the file has already, and then the file's catalog.
  virtual void found(const Record& /*record*/) {}
  virtual void begin(const Catalog& /*stored*/) {}

  /// Nothing after the last job.
  virtual std::optional<Job> next() = 0;
  /// Makes a job's row, on that job's thread and with no lock. A variant that `catalog` could not
  /// foresee goes into `more`.
  virtual Record row_of(const Job& job, RunResult result, const Machine& machine,
                        Catalog& /*more*/) {
    return job.finished(std::move(result), machine);
  }
  /// Told once the row is safe on disk, with its number; or with none, if it was not stored.
  virtual void finished(const Job& job, const Record& record, std::optional<std::uint64_t> row) = 0;
  /// Told that a job ran out of memory even alone. True if the source goes on without that job.
  virtual bool survives_lack_of_memory() { return false; }
};

/// Where the rows go.
struct Destination {
  std::string path;  ///< of the results file; empty for none
  std::string command;
  StoreOptions options;
};

/// The one road from a job to a row: groups for the lanes, admission by memory, the engine on every
/// thread, and the store. After the machine's stop or an error no job starts, but those that finish
/// are still stored; the first error is then thrown.
void run_pipeline(JobSource& source, const Machine& machine, const Destination& destination = {});

}  // namespace e2lab
