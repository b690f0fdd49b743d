#pragma once

#include <algorithm>
#include <cstring>
#include <span>
#include <string>
#include <vector>

#include "batch/record/columns.hpp"
#include "batch/store/hdf5.hpp"

namespace e2lab {

/// An HDF5 group with a dataset for each column of `Row`, all of one length. Whatever else a user
/// has put into the group is left alone.
template <class Row>
class ColumnGroup {
 public:
  /// Opens `group` in a file of that format version. The dataset of a row that is a plain number
  /// may have another `name`.
  ColumnGroup(const hdf5::File& file, const std::string& group, int version,
              const char* name = nullptr) {
    for_each_of(columns_of<Row>, [&](const auto& column) {
      if (column.options.since > version) return;
      datasets_.push_back(file.open(group + '/' + (name != nullptr ? name : column.name)));
      if (datasets_.back().size() != size())
        throw hdf5::Error("the columns of /" + group + " differ in length");
    });
  }

  /// Gives `group` empty columns, in the place of any that it has, and opens it. Text columns are
  /// as wide as `rows` need.
  static ColumnGroup create(hdf5::File& file, const std::string& group,
                            std::span<const Row> rows = {}, const char* name = nullptr) {
    for_each_of(columns_of<Row>, [&](const auto& column) {
      file.create(group + '/' + (name != nullptr ? name : column.name), type_for(column, rows));
    });
    return {file, group, format_version, name};
  }

  [[nodiscard]] std::size_t size() const { return datasets_.front().size(); }
  [[nodiscard]] std::size_t unread() const { return size() - read_; }

  /// The file must be of the current format version.
  void append(std::span<const Row> rows) {
    auto dataset = datasets_.begin();
    for_each_of(columns_of<Row>,
                [&](const auto& column) { append_column(*dataset++, column, rows); });
  }

  /// Reads on from where the last call ended.
  void read(std::vector<Row>& rows, std::size_t count) {
    if (count > unread()) throw hdf5::Error("a group is shorter than its counts say");
    rows.resize(count);
    auto dataset = datasets_.begin();
    for_each_of(columns_of<Row>, [&](const auto& column) {
      using Value = ValueOf<Row, decltype(column)>;
      // Later columns go last, so those that an older file lacks are left with their defaults.
      if (dataset == datasets_.end()) return;
      if constexpr (std::is_same_v<Value, std::string>) {
        const std::size_t width = dataset->item_bytes();
        std::string block(count * width, '\0');
        dataset->read({hdf5::Type::text, width}, block.data(), read_, count);
        for (std::size_t i = 0; i < count; ++i)
          column.of(rows[i]).assign(&block[i * width], strnlen(&block[i * width], width));
      } else {
        std::vector<Value> block(count);
        dataset->read(hdf5::Type::of<Value>(), block.data(), read_, count);
        for (std::size_t i = 0; i < count; ++i) column.of(rows[i]) = block[i];
      }
      ++dataset;
    });
    read_ += count;
  }

 private:
  template <class AnyColumn>
  static hdf5::Type type_for(const AnyColumn& column, std::span<const Row> rows) {
    using Value = ValueOf<Row, AnyColumn>;
    if constexpr (std::is_same_v<Value, std::string>) {
      std::size_t bytes = std::max<std::size_t>(column.options.width, 1);
      for (const Row& row : rows) bytes = std::max(bytes, column.of(row).size());
      return {hdf5::Type::text, bytes};
    } else {
      return hdf5::Type::of<Value>();
    }
  }

  template <class AnyColumn>
  static void append_column(hdf5::Dataset& dataset, const AnyColumn& column,
                            std::span<const Row> rows) {
    using Value = ValueOf<Row, AnyColumn>;
    if constexpr (std::is_same_v<Value, std::string>) {
      const std::size_t width = dataset.item_bytes();
      std::string block(rows.size() * width, '\0');
      for (std::size_t i = 0; i < rows.size(); ++i)
        column.of(rows[i]).copy(&block[i * width], width);
      dataset.append({hdf5::Type::text, width}, block.data(), rows.size());
    } else {
      std::vector<Value> block(rows.size());
      for (std::size_t i = 0; i < rows.size(); ++i) block[i] = column.of(rows[i]);
      dataset.append(hdf5::Type::of<Value>(), block.data(), rows.size());
    }
  }

  std::vector<hdf5::Dataset> datasets_;
  std::size_t read_ = 0;
};

}  // namespace e2lab
