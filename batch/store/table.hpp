#pragma once

#include <algorithm>
#include <cstring>
#include <span>
#include <string>
#include <vector>

#include "batch/columns.hpp"
#include "batch/store/hdf5.hpp"

namespace e2lab {

/// An HDF5 group with a dataset for each column of `Row`, all of one length.
template <class Row>
class Table {
 public:
  /// Opens `group`. The datasets of a row that is a plain number may have another `name`.
  Table(const hdf5::File& file, const std::string& group, const char* name = nullptr) {
    for_each_of(columns_of<Row>, [&](const auto& column) {
      datasets_.push_back(file.open(group + '/' + (name != nullptr ? name : column.name)));
      if (datasets_.back().size() != size())
        throw hdf5::Error("the columns of /" + group + " differ in length");
    });
  }

  /// Makes `group` and fills it. A text column with no set width is as wide as these rows need.
  static void create(hdf5::File& file, const std::string& group, std::span<const Row> rows = {},
                     const char* name = nullptr) {
    Table table;
    for_each_of(columns_of<Row>, [&](const auto& column) {
      using Value = ValueOf<Row, decltype(column)>;
      hdf5::Type type = hdf5::Type::of<Value>();
      if constexpr (std::is_same_v<Value, std::string>) {
        type = {hdf5::Type::text, std::max<std::size_t>(column.width, 1)};
        for (const Row& row : rows) type.bytes = std::max(type.bytes, column.of(row).size());
      }
      table.datasets_.push_back(
          file.create(group + '/' + (name != nullptr ? name : column.name), type));
    });
    table.append(rows);
    if (!rows.empty()) file.flush();
  }

  [[nodiscard]] std::size_t size() const { return datasets_.front().size(); }
  [[nodiscard]] std::size_t unread() const { return size() - read_; }

  void append(std::span<const Row> rows) {
    auto dataset = datasets_.begin();
    for_each_of(columns_of<Row>, [&](const auto& column) {
      using Value = ValueOf<Row, decltype(column)>;
      if constexpr (std::is_same_v<Value, std::string>) {
        const std::size_t width = dataset->item_bytes();
        std::string block(rows.size() * width, '\0');
        for (std::size_t i = 0; i < rows.size(); ++i)
          column.of(rows[i]).copy(&block[i * width], width);
        dataset->append({hdf5::Type::text, width}, block.data(), rows.size());
      } else {
        std::vector<Value> block(rows.size());
        for (std::size_t i = 0; i < rows.size(); ++i) block[i] = column.of(rows[i]);
        dataset->append(hdf5::Type::of<Value>(), block.data(), rows.size());
      }
      ++dataset;
    });
  }

  /// Reads on from where the last call ended.
  void read(std::vector<Row>& rows, std::size_t count) {
    if (count > unread()) throw hdf5::Error("a group is shorter than its counts say");
    rows.resize(count);
    auto dataset = datasets_.begin();
    for_each_of(columns_of<Row>, [&](const auto& column) {
      using Value = ValueOf<Row, decltype(column)>;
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
  Table() = default;

  std::vector<hdf5::Dataset> datasets_;
  std::size_t read_ = 0;
};

}  // namespace e2lab
