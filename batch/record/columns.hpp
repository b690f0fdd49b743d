#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <tuple>
#include <type_traits>

// A row type lists its columns once, and HDF5, the journal, JSON and CSV all follow that list.

namespace e2lab {

/// The layout of results files and journals that this release writes.
inline constexpr int format_version = 4;

/// Stands for a whole number that a row lacks, as NaN does for any other. R reads it as NA.
inline constexpr std::int32_t missing = INT32_MIN;

struct ColumnOptions {
  std::size_t width = 0;  ///< the bytes of a text column that grows by appending
  /// The format version in which it began. In an older file it has its default, which is the
  /// member's own, unless batch/store/migration.cpp knows better.
  int since = 1;
  /// Whether a repeat of the run gives the same value.
  bool repeats = true;
  bool is_flag = false;  ///< 0 or 1, which text gives as false or true
};

template <class Member>
struct Column {
  const char* name;
  Member member;
  ColumnOptions options;

  template <class Row>
  auto& of(Row& row) const {
    return std::invoke(member, row);
  }
};
template <class Member>
Column(const char*, Member, ColumnOptions = {}) -> Column<Member>;

/// Specialised for each row type as a tuple of `Column`. A plain number is a row of one column.
template <class Row>
inline constexpr std::tuple columns_of{Column{"values", std::identity{}}};

template <class Columns, class Visit>
void for_each_of(const Columns& columns, const Visit& visit) {
  std::apply([&](const auto&... column) { (visit(column), ...); }, columns);
}

template <class Row, class AnyColumn>
using ValueOf = std::remove_cvref_t<decltype(std::declval<AnyColumn>().of(std::declval<Row&>()))>;

}  // namespace e2lab
