#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// What each column of a table means: as `--columns` says it, or as a header does.

namespace e2lab {

/// The sides come first, in their usual order.
enum class Role : std::uint8_t { up, right, down, left, piece, row, column, cell, turn, unused };

/// What is not set has to be worked out.
struct ColumnUse {
  struct Turning {
    bool clockwise = true;
    int offset = 0;  ///< clockwise quarter turns that are added
    bool operator==(const Turning&) const = default;
  };

  bool operator==(const ColumnUse&) const = default;

  Role role = Role::unused;
  std::optional<int> base;  ///< the first number
  std::optional<bool> from_bottom;
  std::optional<Turning> turning;
};

struct Columns : std::vector<ColumnUse> {
  using vector::vector;

  /// Reads "piece:1,row:0:bottom,column,turn:ccw+2,-".
  static Columns parse(std::string_view text);
  /// From a header's names. A name that is not known stands for an unused column.
  static Columns named(const std::vector<std::string_view>& names);

  [[nodiscard]] std::string text() const;
  /// The column with that role, or -1.
  [[nodiscard]] int find(Role role) const;
  /// Such as "udlr"; empty unless each side has one column.
  [[nodiscard]] std::string side_order() const;
  /// Whether they say where pieces go and how they are turned.
  [[nodiscard]] bool place_pieces() const;
};

}  // namespace e2lab
