#pragma once

#include <map>

#include "batch/plan/plan.hpp"
#include "batch/store/writer.hpp"

namespace e2lab {

/// The optional `-o` file of `run` and `solve`. With no path it does nothing.
class OptionalStore {
 public:
  OptionalStore(const std::string& path, const Plan& plan, Catalog catalog, const Machine& machine,
                const std::string& command_line);

  /// The file's own run of that job, if it has one. It stands in for a second run, so that no
  /// board is printed that the file does not hold.
  [[nodiscard]] const Record* stored(const Job& job) const;
  /// The number after the last of the file's `solve` attempts.
  [[nodiscard]] int next_attempt() const { return next_attempt_; }

  /// Calls `work`, which adds runs. If one could not be stored, that is thrown only afterwards,
  /// when its board has been printed.
  void while_open(const std::function<void()>& work);
  /// Returns its row in the file, if it was stored.
  std::optional<std::uint64_t> add(const Record& record, const VariantEntry& variant);

 private:
  std::string path_;
  std::optional<StoreWriter> writer_;
  std::map<std::string, Record> planned_runs_;
  RunKeys keys_;
  std::unordered_set<RunKeys::Key, RunKeys::Hash> attempts_;
  int next_attempt_ = 0;
  std::uint64_t rows_ = 0;
  std::exception_ptr failure_;
};

/// Prints a record as JSON, or as a few lines with the score, the clues and the link.
/// `repeat` is a command that gives the board again.
void print_record(const Record& record, const Puzzle& puzzle, bool json,
                  const std::string& repeat = "");

}  // namespace e2lab
