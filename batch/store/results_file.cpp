#include "batch/store/results_file.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <random>

#include "batch/store/column_group.hpp"
#include "src/util/error.hpp"

namespace e2lab {

template <class Row, class AnyColumn>
using ItemOf = typename ValueOf<Row, AnyColumn>::value_type;

/// One list of every run, end to end, with the length of each under /counts.
template <class AnyColumn>
class RunList {
 public:
  using Item = ItemOf<Record, AnyColumn>;

  /// In a file from before the list began, it reads as empty.
  RunList(const hdf5::File& file, const AnyColumn& list, int version) : list_(list) {
    if (list.options.since > version) return;
    items_.emplace(file, list.name, version);
    counts_.emplace(file, "counts", version, list.name);
  }

  void append(std::span<const Record> records) {
    std::vector<std::int32_t> counts;
    block_.clear();
    for (const Record& record : records) {
      const auto& items = list_.of(record);
      counts.push_back(static_cast<std::int32_t>(items.size()));
      block_.insert(block_.end(), items.begin(), items.end());
    }
    items_->append(block_);
    counts_->append(counts);
  }

  void read(std::vector<Record>& records) {
    if (!items_) return;
    std::vector<std::int32_t> counts;
    counts_->read(counts, records.size());
    if (std::ranges::any_of(counts, [](std::int32_t count) { return count < 0; }))
      throw hdf5::Error("a count is negative");
    items_->read(block_, std::accumulate(counts.begin(), counts.end(), std::size_t{0}));
    auto next = block_.begin();
    for (std::size_t i = 0; i < records.size(); ++i) {
      list_.of(records[i]).assign(next, next + counts[i]);
      next += counts[i];
    }
    if (records.empty() && (counts_->unread() > 0 || items_->unread() > 0)) {
      throw hdf5::Error(fmt::format("/{} is longer than its runs need", list_.name));
    }
  }

 private:
  AnyColumn list_;
  std::optional<ColumnGroup<Item>> items_;
  std::optional<ColumnGroup<std::int32_t>> counts_;
  std::vector<Item> block_;
};

namespace {

constexpr std::size_t rows_a_read = 1024;

auto open_lists(const hdf5::File& file, int version) {
  return std::apply(
      [&](const auto&... list) { return std::tuple(RunList(file, list, version)...); },
      record_lists);
}

/// Calls `visit(std::type_identity<Row>, name, since)` for every group but /counts.
template <class Visit>
void for_each_group(const Visit& visit) {
  visit(std::type_identity<Record>(), "runs", 1);
  for_each_of(record_lists, [&](const auto& list) {
    visit(std::type_identity<ItemOf<Record, decltype(list)>>(), list.name, list.options.since);
  });
  for_each_of(columns_of<Catalog>, [&](const auto& table) {
    visit(std::type_identity<ItemOf<Catalog, decltype(table)>>(), table.name, 1);
  });
}

/// Adds the lists that began after that version, each empty for that many runs.
void add_later_lists(hdf5::File& file, int version, std::size_t rows) {
  for_each_of(record_lists, [&](const auto& list) {
    if (list.options.since <= version) return;
    ColumnGroup<ItemOf<Record, decltype(list)>>::create(file, list.name);
    ColumnGroup<std::int32_t>::create(file, "counts", {}, list.name)
        .append(std::vector<std::int32_t>(rows));
  });
}

}  // namespace

struct ResultsFile::Tables {
  Tables(const hdf5::File& file, int version)
      : runs(file, "runs", version), lists(open_lists(file, version)) {}

  ColumnGroup<Record> runs;
  decltype(open_lists(std::declval<hdf5::File>(), 0)) lists;
};

void ResultsFile::create(const std::string& path) {
  hdf5::File file(path, hdf5::File::Mode::create);
  std::random_device entropy;
  file.set_attribute("e2lab_id", std::uniform_int_distribution<std::int64_t>()(entropy));
  file.set_attribute("format_version", format_version);
  for_each_group([&]<class Row>(std::type_identity<Row>, const char* group, int /*since*/) {
    ColumnGroup<Row>::create(file, group);
  });
  add_later_lists(file, 0, 0);
  file.flush();
  file.close();
}

ResultsFile::ResultsFile(const std::string& path, hdf5::File::Mode mode) : file_(path, mode) {
  if (!file_.has_attribute("e2lab_id") || !file_.has_attribute("format_version"))
    refuse("it is an HDF5 file, but not one that e2lab wrote");
  const std::int64_t version = file_.attribute("format_version");
  if (version < 1 || version > format_version) {
    refuse("it has format version {}, and this e2lab reads versions 1 to {}; use a newer e2lab",
           version, format_version);
  }
  version_ = static_cast<int>(version);
  for_each_of(columns_of<Catalog>, [&](const auto& column) {
    ColumnGroup<ItemOf<Catalog, decltype(column)>> table(file_, column.name, version_);
    table.read(column.of(catalog_), table.size());
  });
  migration_.upgrade(catalog_, version_);
  tables_ = std::make_unique<Tables>(file_, version_);
  if (mode != hdf5::File::Mode::append) return;
  require_extensible();
  if (version_ < format_version) upgrade();
}

ResultsFile::~ResultsFile() = default;

void ResultsFile::require_extensible() const {
  for_each_group([&]<class Row>(std::type_identity<Row>, const char* group, int began) {
    if (began > version_ && std::ranges::count(file_.names_in("/"), group) > 0)
      refuse("/{} is not e2lab's, but e2lab now needs that name; rename it", group);
    if (began > version_) return;
    for (const std::string& name : file_.names_in(group)) {
      int since = 0;
      for_each_of(columns_of<Row>, [&](const auto& column) {
        if (name == column.name) since = column.options.since;
      });
      if (since > version_)
        refuse("/{}/{} is not e2lab's, but e2lab now needs that name; rename it", group, name);
      if (since == 0 && std::is_same_v<Row, Record>) {
        refuse(
            "/runs/{} is not e2lab's, and more runs would leave it shorter than the other columns; "
            "move it out of /runs, or merge this file into a new one",
            name);
      }
    }
  });
}

void ResultsFile::upgrade() {
  ColumnGroup<Record> runs = ColumnGroup<Record>::create(file_, "runs");
  std::vector<Record> records;
  for (read(records); !records.empty(); read(records)) runs.append(records);
  add_later_lists(file_, version_, rows());
  write_catalog();
  file_.set_attribute("format_version", version_ = format_version);
  tables_ = std::make_unique<Tables>(file_, version_);
}

void ResultsFile::write_catalog() {
  for (VariantEntry& variant : catalog_.variants) variant.activity = variant.traits().activity;
  for_each_of(columns_of<Catalog>, [&](const auto& table) {
    auto group = ColumnGroup<ItemOf<Catalog, decltype(table)>>::create(file_, table.name,
                                                                       table.of(catalog_));
    group.append(table.of(catalog_));
    file_.flush();
  });
}

std::size_t ResultsFile::rows() const { return tables_->runs.size(); }

void ResultsFile::read(std::vector<Record>& records) {
  tables_->runs.read(records, std::min(rows_a_read, tables_->runs.unread()));
  std::apply([&](auto&... list) { (list.read(records), ...); }, tables_->lists);
  for (Record& record : records) migration_.upgrade(record);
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
