#include "src/beam/link_table.hpp"

#include <algorithm>
#include <cstdlib>

namespace e2lab {
namespace {

using kernels::row_places;
using kernels::window_bytes;

std::vector<int> sides_in_role(const LinkKind& kind, LinkKind::Side role) {
  std::vector<int> sides;
  for (int side = 0; side < 4; ++side) {
    if (kind.role[side] == role) sides.push_back(side);
  }
  return sides;
}

}  // namespace

// The windows overlap where they can, so that a piece in a crowded class has a choice of rows.
void LinkTable::spread_windows(std::span<const Entry> entries, int rows) {
  const int first = entries.empty() ? 0 : entries.front().bit / 8;
  const int last = entries.empty() ? 0 : entries.back().bit / 8;
  const int play = std::max(0, last + 1 - first - window_bytes);
  windows_.clear();
  for (int row = 0; row < rows; ++row)
    windows_.push_back(first + (row == 0 ? 0 : play * row / (rows - 1)));
}

template <class Put>
std::size_t LinkTable::deal(std::span<const Entry> entries, const Put& put) const {
  const int room = banks_ * row_places / groups_;
  std::vector<std::uint8_t> taken(colours_ * windows_.size() * groups_);
  std::size_t dealt = 0;
  for (const Entry& entry : entries) {
    for (std::size_t row = 0; row < windows_.size(); ++row) {
      const int byte = entry.bit / 8 - windows_[row];
      std::uint8_t& used = taken[(entry.colour * windows_.size() + row) * groups_ + entry.group];
      if (byte < 0 || byte >= window_bytes || used == room) continue;
      put(entry, row, entry.group * room + used++);
      ++dealt;
      break;
    }
  }
  return dealt;
}

LinkTable::LinkTable(const BeamPieces& pieces, std::span<const std::int8_t> weights,
                     const LinkKind& kind, double most_left_out)
    : banks_(pieces.classes / kernels::bank_classes) {
  using Side = LinkKind::Side;
  const std::vector<int> varying = sides_in_role(kind, Side::varying);
  const std::vector<int> children = sides_in_role(kind, Side::child);
  const std::vector<int> parent = sides_in_role(kind, Side::parent);
  const std::vector<int> fixed = sides_in_role(kind, Side::fixed);
  int outward = 0;
  for (const int side : sides_in_role(kind, Side::outward)) outward |= 1 << side;
  groups_ = parent.empty() ? banks_ : pieces.classes;
  if (!varying.empty()) colours_ = static_cast<int>(pieces.kind_of_colour.size());

  std::vector<Entry> entries;
  for (const Code code : pieces.placements[outward]) {
    const Sides sides = pieces.puzzle.sides(code);
    if (std::ranges::any_of(fixed,
                            [&](int side) { return sides[side] != kind.fixed_colour[side]; }))
      continue;
    entries.push_back({code, pieces.bit[piece_of(code)], varying.empty() ? 0 : sides[varying[0]],
                       (parent.empty() ? piece_of(code) : sides[parent[0]]) % groups_});
  }

  for (int rows = 1; rows <= kernels::most_link_rows; ++rows) {
    spread_windows(entries, rows);
    const std::size_t left_out = entries.size() - deal(entries, [](const auto&...) {});
    if (static_cast<double>(left_out) <= most_left_out * static_cast<double>(entries.size())) break;
  }

  rows_ = Buffer<kernels::ChainRow>(colours_ * banks_ * windows_.size());
  std::fill_n(rows_.data(), colours_ * banks_ * windows_.size(), kernels::ChainRow{});
  deal(entries, [&](const Entry& entry, std::size_t index, int place_in_banks) {
    const auto [bank, place] = std::div(place_in_banks, row_places);
    kernels::ChainRow& row = rows_[(entry.colour * banks_ + bank) * windows_.size() + index];
    const Sides sides = pieces.puzzle.sides(entry.code);
    const std::int8_t weight = weights[piece_of(entry.code)];
    row.byte[place] = entry.bit / 8 - windows_[index];
    row.bit[place] = 1U << (entry.bit % 8);
    row.weight[place] = static_cast<std::int8_t>(entry.bit % 8 == 7 ? -weight : weight);
    int plane = 0;
    for (const int side : children) row.shown[plane++][place] = sides[side] % pieces.classes;
    for (std::size_t later = 1; later < varying.size(); ++later)
      row.shown[plane++][place] = sides[varying[later]];
  });
}

void LinkTable::attach(kernels::ChainLink& link) const {
  link.rows = rows_.data();
  link.row_count = static_cast<int>(windows_.size());
  std::ranges::copy(windows_, link.window_at);
}

}  // namespace e2lab
