#pragma once

#include <numeric>

#include "batch/plan/plan.hpp"
#include "batch/run/pipeline.hpp"

namespace e2lab {

/// The runs of a plan's shard that are not done yet.
class GridSource : public JobSource {
 public:
  explicit GridSource(Plan& plan, Shard shard = {});

  [[nodiscard]] Catalog catalog() const override { return plan_.catalog(); }
  /// Single runs are no study, so none can be missing from one.
  [[nodiscard]] std::string plan() const override {
    return one_at_a_time() ? "" : plan_.space().json();
  }
  void found(const Record& record) override { strike(record); }
  std::optional<Job> next() override;
  void finished(const Job&, const Record&, std::optional<std::uint64_t>) override {}

  /// Takes a stored run off the list, and says whether it was on it. Refuses a run that has the
  /// identity of a planned one, but began from another frame.
  bool strike(const Record& record);

  [[nodiscard]] std::uint64_t planned() const { return planned_; }
  /// How many runs of each variant the file lacked.
  [[nodiscard]] const std::vector<std::uint64_t>& missing_by_variant() const { return missing_; }
  [[nodiscard]] std::uint64_t missing() const {
    return std::reduce(missing_.begin(), missing_.end());
  }

 protected:
  Plan& plan_;

 private:
  std::vector<bool> wanted_;
  std::vector<std::uint64_t> missing_;
  std::uint64_t planned_ = 0;
  std::uint64_t cursor_ = 0;
};

}  // namespace e2lab
