#pragma once

#include <map>
#include <mutex>
#include <set>

#include "batch/plan/plan.hpp"
#include "batch/run/pipeline.hpp"
#include "batch/store/round_file.hpp"

namespace e2lab {

/// A hunt's seed and a round's number give the round's seed, so that no two hunts share a round.
inline constexpr std::int64_t seeds_a_hunt = 1'000'000'000;
inline constexpr std::int64_t max_hunt_seed = 9'000'000'000;

/// Seeded rounds of one beam on one puzzle.
struct Hunt {
  /// How many of its `rounds` are this shard's.
  [[nodiscard]] std::int64_t own_rounds() const {
    return (rounds + shard.count - 1 - shard.index) / shard.count;
  }

  Puzzle puzzle;
  Variant variant;
  /// The rounds take these in turn. Each has the part that stays as `given`, and says where it came
  /// from. With none, rounds start from the pins.
  std::vector<Record> starts;
  std::vector<Edges> whole_starts;  ///< the boards that those came from
  std::int64_t seed = 1;
  /// In all shards together; 0 for no end.
  std::int64_t rounds = 0;
  Shard shard;
  /// It ends once the file holds a round with this score, or one that cannot be beaten.
  int target = 0;
  /// The least time between two saves of a round's progress.
  double save_seconds = 60;
};

/// The rounds of a hunt's shard that the file lacks, in order. Each saves its progress beside it.
class HuntSource : public JobSource {
 public:
  /// It requests `stop` at the target.
  HuntSource(const Hunt& hunt, const Destination& destination, Stop& stop);

  [[nodiscard]] Catalog catalog() const override;
  [[nodiscard]] std::string plan() const override;
  void found(const Record& record) override;
  std::optional<Job> next() override;
  Record row_of(const Job& job, RunResult result, const Machine& machine, Catalog& more) override;
  void finished(const Job& job, const Record& record, std::optional<std::uint64_t> row) override;

  /// The rounds that have begun. From any thread.
  [[nodiscard]] std::vector<RoundProgress> progress() const;

 protected:
  /// Whether it is a round on this puzzle, of any hunt, and known to be more than a near copy of a
  /// start.
  [[nodiscard]] bool is_find(const Record& record) const {
    return record.traits().has_yield && record.puzzle == hunt_.puzzle.name &&
           !record.may_have_found_nothing_new();
  }
  /// Whether it is a round of this very beam. Those with other settings are other rounds.
  [[nodiscard]] bool is_own(const Record& record) const {
    return record.puzzle == hunt_.puzzle.name && record.variant == hunt_.variant.name &&
           record.revision == hunt_.variant.recipe.revision();
  }

  const Hunt& hunt_;
  const int enough_;       // the score that ends it
  std::int64_t done_ = 0;  // of the shard's rounds

 private:
  [[nodiscard]] std::int64_t end() const { return hunt_.rounds > 0 ? hunt_.rounds : seeds_a_hunt; }
  void pass_done();
  [[nodiscard]] std::size_t start_of(std::int64_t seed) const {
    return seed % seeds_a_hunt % hunt_.starts.size();
  }

  const Destination& destination_;
  Stop& stop_;
  std::int64_t next_;
  std::set<std::int64_t> done_ahead_;  // rounds end nearly in order, so these are few
  std::vector<RoundProgress> saved_;
  mutable std::mutex mutex_;  // for `under_way_`
  std::map<std::int64_t, RoundFile> under_way_;
};

}  // namespace e2lab
