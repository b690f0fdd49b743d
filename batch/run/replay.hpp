#pragma once

#include <functional>

#include "batch/run/pipeline.hpp"
#include "batch/store/reader.hpp"

namespace e2lab {

using RowFilter = std::function<bool(std::uint64_t row, const Record&)>;
/// Gets a stored record and its repeat, which is null if this release cannot repeat it.
using Compared = std::function<void(const Record& stored, const Record* again)>;

/// The chosen rows of a file, to be run again.
class ReplaySource : public JobSource {
 public:
  ReplaySource(StoreReader& reader, RowFilter chosen, Compared compared)
      : reader_(reader), chosen_(std::move(chosen)), compared_(std::move(compared)) {
    for (const VariantEntry& variant : reader.catalog().variants)
      recipes_.push_back(variant.repeatable_recipe());
  }

  std::optional<Job> next() override {
    while (const Record* record = reader_.next()) {
      if (!chosen_(row_++, *record)) continue;
      if (const std::optional<Recipe>& recipe = recipes_[reader_.variant_index(*record)])
        return Job{*record, &reader_.puzzle(record->puzzle), &*recipe,
                   reader_.variant(*record).budget(), true};
      compared_(*record, nullptr);
    }
    return std::nullopt;
  }
  void finished(const Job& job, const Record& again, std::optional<std::uint64_t>) override {
    compared_(job.record, &again);
  }

 private:
  StoreReader& reader_;
  RowFilter chosen_;
  Compared compared_;
  std::vector<std::optional<Recipe>> recipes_;
  std::uint64_t row_ = 0;
};

}  // namespace e2lab
