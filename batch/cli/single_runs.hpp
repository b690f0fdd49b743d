#pragma once

#include <set>

#include "batch/cli/command.hpp"
#include "batch/plan/plan.hpp"
#include "batch/store/writer.hpp"

namespace e2lab {

/// The optional `-o` file of `run` and `solve`.
class OptionalStore {
 public:
  OptionalStore(const Arguments& arguments, const Plan& plan, const Machine& machine,
                bool with_variants);

  /// Does nothing without a file, or if the file has that run.
  void add(const Record& record, const VariantEntry& variant);
  void finish();
  /// The number after the last of the file's `solve` attempts.
  [[nodiscard]] int next_attempt() const { return next_attempt_; }

 private:
  std::optional<StoreWriter> writer_;
  std::set<std::string> stored_;
  int next_attempt_ = 0;
};

/// Prints a record as JSON, or as a few lines with the score, the clues and the link.
void print_record(const Record& record, const Puzzle& puzzle, bool json);

}  // namespace e2lab
