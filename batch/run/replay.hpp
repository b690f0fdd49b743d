#pragma once

#include <functional>
#include <mutex>

#include "batch/run/pipeline.hpp"
#include "batch/store/results.hpp"

namespace e2lab {

using RowFilter = std::function<bool(std::uint64_t row, const Record&)>;
/// Gets a stored record and its repeat, which is null if this release cannot repeat it.
using Compared = std::function<void(const Record& stored, const Record* again)>;

/// The chosen rows of a file, to be run again.
class ReplaySource : public JobSource {
 public:
  ReplaySource(Results& results, RowFilter chosen, Compared compared)
      : results_(results), chosen_(std::move(chosen)), compared_(std::move(compared)) {
    for (const VariantEntry& variant : results.catalog().variants)
      recipes_.push_back(variant.repeatable_recipe());
  }

  std::optional<Job> next() override {
    while (const Record* record = results_.next()) {
      if (!chosen_(results_.place().row, *record)) continue;
      if (const std::optional<Recipe>& recipe = recipes_[results_.index().variant(*record)])
        return Job{*record, &results_.index().puzzle(*record), &*recipe,
                   results_.variant(*record).budget(), true};
      const std::scoped_lock lock(mutex_);
      compared_(*record, nullptr);
    }
    return std::nullopt;
  }
  void finished(const Job& job, const Record& again, std::optional<std::uint64_t>) override {
    const std::scoped_lock lock(mutex_);
    compared_(job.record, &again);
  }

 private:
  Results& results_;
  RowFilter chosen_;
  Compared compared_;
  std::mutex mutex_;  // for `compared_`
  std::vector<std::optional<Recipe>> recipes_;
};

}  // namespace e2lab
