#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "batch/run/grid.hpp"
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
    fs::create_directories(folder_);
    Backlog backlog(plan_, {});
    while (const auto job = backlog.next())
      records_.push_back(run_job(*job, {&kernels::best_kernels()}).record);
  }
  ~Store() override { fs::remove_all(folder_); }

  /// Unfinished, it leaves what a kill would.
  void write(const std::string& path, std::span<const Record> records, bool finished) {
    StoreWriter writer(path, plan_.catalog(), [](const Record&) {});
    for (const Record& record : records) writer.add(record);
    if (finished) writer.finish(false);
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

  fs::path folder_ = fs::temp_directory_path() / fmt::format("e2lab-store-test-{}", getpid());
  std::string path_ = folder_ / "runs.h5";
  std::string journal_ = path_ + ".journal";
  Plan plan_{read_study({"study", "variants = ['cas-baseline', 'cas']\nframes = 2"}), {50}, {}};
  std::vector<Record> records_;
};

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

TEST_F(Store, ADamagedJournalIsRefusedAndLeftAlone) {
  write(path_, records_, false);
  const auto size = fs::file_size(journal_);
  std::fstream(journal_).seekp(static_cast<std::streamoff>(size) - 900) << "damage";
  EXPECT_THAT(refusal_of([&] { write(path_, {}, true); }), HasSubstr("its journal is damaged"));
  EXPECT_EQ(fs::file_size(journal_), size);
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

TEST(Catalog, RunsOfAnotherEngineNeverJoin) {
  Catalog catalog{.launches = {{.engine_signature = "a"}}};
  EXPECT_THAT(refusal_of([&] { catalog.absorb({.launches = {{.engine_signature = "b"}}}); }),
              HasSubstr("cannot join"));
}

}  // namespace
}  // namespace e2lab
