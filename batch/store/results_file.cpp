#include "batch/store/results_file.hpp"

#include <numeric>
#include <random>

#include "batch/store/table.hpp"
#include "src/util/error.hpp"

namespace e2lab {

template <class Row, class AnyColumn>
using ItemOf = typename ValueOf<Row, AnyColumn>::value_type;

/// One list of every run, end to end, with the length of each under /counts.
template <class AnyColumn>
class RunList {
 public:
  using Item = ItemOf<Record, AnyColumn>;

  static void create(hdf5::File& file, const AnyColumn& list) {
    Table<Item>::create(file, list.name);
    Table<std::int32_t>::create(file, "counts", {}, list.name);
  }

  RunList(const hdf5::File& file, const AnyColumn& list)
      : list_(list), items_(file, list.name), counts_(file, "counts", list.name) {}

  void append(std::span<const Record> records) {
    std::vector<std::int32_t> counts;
    block_.clear();
    for (const Record& record : records) {
      const auto& items = list_.of(record);
      counts.push_back(static_cast<std::int32_t>(items.size()));
      block_.insert(block_.end(), items.begin(), items.end());
    }
    items_.append(block_);
    counts_.append(counts);
  }

  void read(std::vector<Record>& records) {
    std::vector<std::int32_t> counts;
    counts_.read(counts, records.size());
    if (std::ranges::any_of(counts, [](std::int32_t count) { return count < 0; }))
      throw hdf5::Error("a count is negative");
    items_.read(block_, std::accumulate(counts.begin(), counts.end(), std::size_t{0}));
    auto next = block_.begin();
    for (std::size_t i = 0; i < records.size(); ++i) {
      list_.of(records[i]).assign(next, next + counts[i]);
      next += counts[i];
    }
    if (records.empty() && (counts_.unread() > 0 || items_.unread() > 0)) {
      throw hdf5::Error(fmt::format("/{} is longer than its runs need", list_.name));
    }
  }

 private:
  AnyColumn list_;
  Table<Item> items_;
  Table<std::int32_t> counts_;
  std::vector<Item> block_;
};

namespace {

constexpr std::size_t rows_a_read = 1024;

auto open_lists(const hdf5::File& file) {
  return std::apply([&](const auto&... list) { return std::tuple(RunList(file, list)...); },
                    record_lists);
}

void write_catalog(hdf5::File& file, const Catalog& catalog) {
  for_each_of(columns_of<Catalog>, [&](const auto& table) {
    Table<ItemOf<Catalog, decltype(table)>>::create(file, table.name, table.of(catalog));
  });
}

}  // namespace

struct ResultsFile::Tables {
  explicit Tables(const hdf5::File& file) : runs(file, "runs"), lists(open_lists(file)) {}

  Table<Record> runs;
  decltype(open_lists(std::declval<hdf5::File>())) lists;
};

void ResultsFile::create(const std::string& path) {
  hdf5::File file(path, hdf5::File::Mode::create);
  std::random_device entropy;
  file.add_attribute("e2lab_id", std::uniform_int_distribution<std::int64_t>()(entropy));
  file.add_attribute("format_version", format_version);
  Table<Record>::create(file, "runs");
  for_each_of(record_lists, [&]<class AnyColumn>(const AnyColumn& list) {
    RunList<AnyColumn>::create(file, list);
  });
  write_catalog(file, {});
  file.flush();
  file.close();
}

ResultsFile::ResultsFile(const std::string& path, hdf5::File::Mode mode) : file_(path, mode) {
  if (!file_.has_attribute("e2lab_id") || !file_.has_attribute("format_version"))
    refuse("it is an HDF5 file, but not one that e2lab wrote");
  if (const std::int64_t version = file_.attribute("format_version"); version != format_version) {
    refuse("it has format version {}, and this e2lab reads version {}; use a newer e2lab", version,
           format_version);
  }
  tables_ = std::make_unique<Tables>(file_);
}

ResultsFile::~ResultsFile() = default;

std::int64_t ResultsFile::id() const { return file_.attribute("e2lab_id"); }

std::size_t ResultsFile::rows() const { return tables_->runs.size(); }

Catalog ResultsFile::catalog() const {
  Catalog catalog;
  for_each_of(columns_of<Catalog>, [&](const auto& column) {
    Table<ItemOf<Catalog, decltype(column)>> table(file_, column.name);
    table.read(column.of(catalog), table.size());
  });
  return catalog;
}

void ResultsFile::read(std::vector<Record>& records) {
  tables_->runs.read(records, std::min(rows_a_read, tables_->runs.unread()));
  std::apply([&](auto&... list) { (list.read(records), ...); }, tables_->lists);
}

void ResultsFile::replace_catalog(const Catalog& catalog) {
  for_each_of(columns_of<Catalog>, [&](const auto& table) { file_.remove(table.name); });
  write_catalog(file_, catalog);
}

void ResultsFile::append(std::span<const Record> records) {
  tables_->runs.append(records);
  std::apply([&](auto&... list) { (list.append(records), ...); }, tables_->lists);
}

void ResultsFile::close() {
  file_.flush();
  tables_.reset();
  file_.close();
}

}  // namespace e2lab
