#include <zlib.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "batch/report/report.hpp"
#include "batch/run/grid.hpp"
#include "batch/run/replay.hpp"
#include "batch/run/row_store.hpp"
#include "batch/store/merge.hpp"
#include "batch/store/reader.hpp"
#include "batch/store/writer.hpp"
#include "tests/support.hpp"

namespace e2lab {
namespace {

namespace fs = std::filesystem;

class Store : public testing::Test {
 protected:
  Store() {
    const Machine machine{&kernels::best_kernels()};
    GridSource backlog(plan_);
    while (const auto job = backlog.next())
      records_.push_back(job->finished(Engine(machine).run(*job->recipe, job->spec()), machine));
  }

  /// Unfinished, it leaves what a kill would.
  void write(const std::string& path, std::span<const Record> records, bool finished) {
    StoreWriter writer(path, plan_.catalog(), [](const Record&) {});
    for (const Record& record : records) writer.add(record);
    if (finished) writer.finish();
  }

  /// Each run as the bytes of all its fields.
  static std::vector<std::string> entries_in(const std::string& path) {
    std::vector<std::string> entries;
    StoreReader reader(path);
    while (const Record* record = reader.next()) entries.push_back(journal_entry(*record));
    return entries;
  }
  [[nodiscard]] std::vector<std::string> first_entries(std::size_t count) const {
    std::vector<std::string> entries;
    for (const Record& record : std::span(records_).first(count))
      entries.push_back(journal_entry(record));
    return entries;
  }

  ScratchFolder folder_;
  std::string path_ = folder_ / "runs.h5";
  std::string journal_ = path_ + ".journal";
  Plan plan_{read_study({"study", "variants = ['cas-baseline', 'cas']\nframes = 2"}), {50}, {}};
  std::vector<Record> records_;
};

TEST_F(Store, ARowThatFailsRightAfterAStoredOneIsToldWithNoNumber) {
  struct Source : GridSource {
    using GridSource::GridSource;
    void finished(const Job&, const Record&, std::optional<std::uint64_t> row) override {
      numbers.push_back(row);
      if (numbers.size() == 1) meanwhile();
    }
    std::function<void()> meanwhile;
    std::vector<std::optional<std::uint64_t>> numbers;
  } source(plan_);
  RowStore store(source, {&kernels::best_kernels()}, {.path = path_});
  Catalog conflicting = plan_.catalog();
  conflicting.variants.front().iterations += 1;
  source.meanwhile = [&] {
    store.deliver({}, records_[1]);
    store.deliver({}, records_[2], conflicting);
  };
  EXPECT_THROW(store.deliver({}, records_[0]), InputError);
  EXPECT_EQ(source.numbers, (decltype(source.numbers){0, 1, std::nullopt}));
}

TEST_F(Store, EveryFieldComesBackFromTheJournalAndFromTheFile) {
  write(path_, std::span(records_).first(2), true);
  write(path_, std::span(records_).subspan(2), false);
  EXPECT_EQ(entries_in(path_), first_entries(4));
  write(path_, {}, true);
  EXPECT_FALSE(fs::exists(journal_));
  EXPECT_EQ(entries_in(path_), first_entries(4));
}

TEST_F(Store, AJournalCutAnywhereKeepsItsWholeRunsAndGoesOn) {
  const std::size_t last = journal_entry(records_[3]).size();
  write(path_, records_, false);
  for (const std::size_t cut : {std::size_t{1}, last / 2, last - 13, last - 5, last}) {
    fs::resize_file(journal_, fs::file_size(journal_) - cut);
    ASSERT_EQ(entries_in(path_), first_entries(3));
    write(path_, std::span(records_).last(1), false);
    ASSERT_EQ(entries_in(path_), first_entries(4));
  }
}

TEST_F(Store, ADamagedRunCostsThatRunAlone) {
  write(path_, records_, false);
  const auto third_run = fs::file_size(journal_) - journal_entry(records_[3]).size() - 100;
  std::fstream(journal_).seekp(static_cast<std::streamoff>(third_run)) << "damage";
  std::vector<std::string> expected = first_entries(4);
  std::swap(expected[2], expected[3]);
  EXPECT_TRUE(std::ranges::equal(entries_in(path_), std::span(expected).first(3)));
  write(path_, std::span(records_).subspan(2, 1), false);
  EXPECT_EQ(entries_in(path_), expected);
}

TEST_F(Store, AJournalOfANewerFormatIsRefusedAndLeftAlone) {
  write(path_, {}, true);
  std::string entry = journal_entry(JournalHeader{});
  ++entry[sizeof(Envelope) + 1];
  const std::string_view body = std::string_view(entry).substr(sizeof(Envelope));
  const auto checksum = static_cast<std::uint32_t>(
      crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
  std::memcpy(&entry[offsetof(Envelope, checksum)], &checksum, sizeof checksum);
  folder_.write("runs.h5.journal", entry);
  EXPECT_THAT(refusal_of([&] { write(path_, {}, true); }), HasSubstr("use a newer e2lab"));
  EXPECT_EQ(fs::file_size(journal_), entry.size());
}

TEST_F(Store, AJournalOfAnotherFileIsRefused) {
  write(path_, records_, false);
  write(folder_ / "other.h5", {}, true);
  fs::rename(folder_ / "other.h5", path_);
  EXPECT_THAT(refusal_of([&] { return entries_in(path_); }), HasSubstr("belongs to another file"));
}

TEST_F(Store, AScoreThatItsBoardDoesNotGiveIsRefused) {
  ++records_[1].score;
  write(path_, records_, true);
  EXPECT_THAT(refusal_of([&] { return entries_in(path_); }), HasSubstr("but its board scores"));
}

TEST_F(Store, MergeRefusesAConflictAndWritesNothing) {
  const std::string other = folder_ / "other.h5";
  write(path_, records_, true);
  ++records_[2].iterations;
  write(other, records_, true);
  EXPECT_THAT(refusal_of([&] {
                return merge_files({path_, other}, folder_ / "joined.h5");
              }),
              HasSubstr("conflict"));
  EXPECT_FALSE(fs::exists(folder_ / "joined.h5"));
}

/// While it exists, `strict` is as a later release would have it.
struct RevisedOperator {
  RevisedOperator() { ++info.revision; }
  ~RevisedOperator() { --info.revision; }
  OperatorInfo& info = const_cast<OperatorInfo&>(*Recipe("accept=strict")[Axis::accept].info);
};

TEST_F(Store, ANewRevisionOfOneOperatorLeavesTheOthersRowsAsTheyAre) {
  const Machine machine{&kernels::best_kernels()};
  const auto grid = [&](const std::string& seeds, const std::string& path) {
    Plan plan(
        read_study({"study", "variants = ['accept-strict', 'accept-late']\nseeds = " + seeds}),
        {50}, {});
    GridSource source(plan);
    run_pipeline(source, machine, {path, "test"});
  };
  grid("'1-2'", path_);
  grid("4", folder_ / "old.h5");
  const RevisedOperator revised;
  grid("'1-3'", path_);
  EXPECT_EQ(merge_files({folder_ / "old.h5"}, path_).missing, 0U);

  Results for_report({path_});
  const Report report(for_report, {});
  const Cohort& cohort = report.digest.cohorts.at(0);
  EXPECT_EQ(cohort.arm("accept-late")->runs, 4U);
  EXPECT_EQ(cohort.arm("accept-strict")->runs, 3U);
  EXPECT_EQ(cohort.arm("accept-strict (revision 2)")->runs, 3U);
  EXPECT_THAT(report.warnings, testing::Contains(HasSubstr("another revision")));

  Results for_replay({path_});
  int identical = 0;
  int unrepeatable = 0;
  ReplaySource replay(
      for_replay, [](std::uint64_t, const Record&) { return true; },
      [&](const Record& stored, const Record* again) {
        unrepeatable +=
            again == nullptr && stored.variant == "accept-strict" && stored.revision == 2 ? 1 : 0;
        identical += again != nullptr && again->outcome() == stored.outcome() ? 1 : 0;
      });
  run_pipeline(replay, machine);
  EXPECT_EQ(std::pair(identical, unrepeatable), std::pair(7, 3));
}

TEST_F(Store, ARunIsTheSameWhateverItsTimesAndAnotherFromAnotherFrame) {
  const Record& run = records_[0];
  const auto same_after = [&](const std::function<void(Record&)>& change,
                              const char* kind = row_kind::run.name) {
    Record one = run;
    one.kind = kind;
    Record other = one;
    change(other);
    one.seal();
    other.seal();
    return other.run_id == one.run_id;
  };
  EXPECT_TRUE(same_after([](Record& other) { other.seconds = other.cpu_seconds = 9; }));
  EXPECT_FALSE(same_after([&](Record& other) { other.given = records_[2].given; }));
  EXPECT_FALSE(same_after([](Record& other) { ++other.revision; }));
  EXPECT_FALSE(same_after([](Record& other) { other.rules = "study"; }));
  const auto other_board = [&](Record& other) { other.board = records_[1].board; };
  EXPECT_TRUE(same_after(other_board));
  EXPECT_FALSE(same_after(other_board, row_kind::attempt.name));
}

TEST_F(Store, AReportWarnsOfSharedCoresAndTimesRunsByTheProcessor) {
  for (const double wall : {1.05, 2.0}) {
    for (Record& record : records_)
      std::tie(record.seconds, record.cpu_seconds) = std::pair(wall, 1.0);
    fs::remove(path_);
    Catalog catalog = plan_.catalog();
    for (VariantEntry& variant : catalog.variants) variant.seconds = wall;
    StoreWriter writer(path_, catalog, [](const Record&) {});
    for (const Record& record : records_) writer.add(record);
    writer.finish();
    Results results({path_});
    const Report report(results, {});
    EXPECT_DOUBLE_EQ(report.digest.cohorts.at(0).arms.at(0).core_seconds.mean(), 1);
    EXPECT_THAT(
        report.warnings,
        testing::Contains(HasSubstr("shared their cores with other work, and waited for 50%"))
            .Times(wall > 1.5 ? 1 : 0));
  }
}

TEST(Catalog, AStoredRecipeWithoutALaterParameterIsTheSameVariant) {
  Catalog catalog{.variants = {{.name = "a", .recipe = "start=cas(width=8); destroy=none"}}};
  catalog.absorb(
      {.variants = {{.name = "a", .recipe = Recipe("start=cas(8); destroy=none").text()}}});
  EXPECT_EQ(catalog.variants.size(), 1U);
}

}  // namespace

}  // namespace e2lab
