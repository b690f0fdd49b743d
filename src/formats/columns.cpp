#include "src/formats/columns.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

const std::vector<std::string> role_names = {"up",  "right",  "down", "left", "piece",
                                             "row", "column", "cell", "turn", "-"};

/// Lower case, cut at all but letters, and where "topColour" has its capital.
std::vector<std::string> words_in(std::string_view name) {
  std::vector<std::string> words;
  char before = ' ';
  const auto is_lower = [](char letter) { return letter >= 'a' && letter <= 'z'; };
  const auto is_upper = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
  for (const char letter : name) {
    if (is_lower(letter) || is_upper(letter)) {
      if (!is_upper(before) && (!is_lower(before) || is_upper(letter))) words.emplace_back();
      words.back() += lower_case({&letter, 1});
    }
    before = letter;
  }
  return words;
}

constexpr std::string_view numbering_words = " id no nr num number index idx ";

bool is_among(std::string_view word, std::string_view list) {
  return list.find(fmt::format(" {} ", word)) != std::string_view::npos;
}

Role role_named(std::string_view name) {
  static constexpr std::array<std::string_view, 9> names = {
      " up top north upper u t n ",
      " right east r e ",
      " down bottom south lower d b s ",
      " left west l w ",
      " piece tile ",
      " row y ",
      " column col x c ",
      " cell pos position square ",
      " turn turns rot rotation rotations orientation angle "};
  std::vector<std::string> words = words_in(name);
  std::erase_if(words, [](const std::string& word) {
    return is_among(word, numbering_words) ||
           is_among(word, " colour color edge side pattern motif face current placed cw ccw ");
  });
  // "col_top" is a colour, and "piece_rotation" a rotation.
  if (words.size() == 2)
    std::erase_if(words,
                  [](const std::string& word) { return is_among(word, " col piece tile "); });
  if (words.size() != 1) return Role::unused;
  return static_cast<Role>(
      std::ranges::find_if(names, [&](std::string_view list) { return is_among(words[0], list); }) -
      names.begin());
}

void set_detail(ColumnUse& column, std::string_view detail) {
  const bool numbered = column.role >= Role::piece && column.role <= Role::cell;
  const std::string_view sense = detail.substr(0, detail.find('+'));
  const auto offset = sense == detail ? 0 : to_number<int>(detail.substr(sense.size() + 1));
  if (numbered && (detail == "0" || detail == "1")) {
    column.base = detail == "1" ? 1 : 0;
  } else if (column.role == Role::row && (detail == "top" || detail == "bottom")) {
    column.from_bottom = detail == "bottom";
  } else if (column.role == Role::turn && (sense == "cw" || sense == "ccw") && offset >= 0 &&
             offset <= 3) {
    column.turning = {sense == "cw", offset.value_or(0)};
  } else {
    refuse("'{}' does not go with {}; write, for example, piece:1, row:0:bottom or turn:ccw+2",
           excerpt(detail), role_names[static_cast<int>(column.role)]);
  }
}

}  // namespace

Columns Columns::parse(std::string_view text) {
  Columns columns;
  for (const std::string& item : split_list(lower_case(text))) {
    const std::string name = item.substr(0, item.find(':'));
    ColumnUse column{name == "id" ? Role::piece : role_named(name)};
    if (column.role == Role::unused && name != "-") refuse_choice("column", name, role_names);
    if (column.role != Role::unused && columns.find(column.role) >= 0)
      refuse("it names {} twice", name);
    for (const std::string_view detail : split(std::string_view(item).substr(name.size()), ":"))
      set_detail(column, detail);
    columns.push_back(column);
  }
  const bool places = std::ranges::any_of(columns, [](const ColumnUse& column) {
    return column.role > Role::piece && column.role != Role::unused;
  });
  if (places ? !columns.place_pieces() : columns.side_order().empty())
    refuse(
        "a piece list needs up, right, down and left; a board needs turn, and piece or a place: "
        "cell, or row and column");
  return columns;
}

Columns Columns::named(const std::vector<std::string_view>& names) {
  Columns columns;
  for (const std::string_view name : names) columns.push_back({role_named(name)});
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::string name = lower_case(trim(names[i]));
    if (columns.find(Role::piece) < 0 && (name == "#" || is_among(name, numbering_words)))
      columns[i].role = Role::piece;
    if (columns[i].role == Role::turn && name.ends_with("ccw")) columns[i].turning = {{false, 0}};
    // Beside "c", an "r" is the row.
    if (name == "r" && columns.side_order().empty() && columns.find(Role::column) >= 0)
      columns[i].role = columns.find(Role::row) < 0 ? Role::row : Role::turn;
  }
  // pandas writes its index first, under no name.
  if (columns.find(Role::piece) < 0 && !names.empty() && names[0].empty() &&
      !columns.side_order().empty() && columns.size() == 5)
    columns[0].role = Role::piece;
  return columns;
}

std::string Columns::text() const {
  std::vector<std::string> items;
  for (const auto& [role, base, from_bottom, turning] : *this) {
    std::string& item = items.emplace_back(role_names[static_cast<int>(role)]);
    if (base) item += fmt::format(":{}", *base);
    if (from_bottom.value_or(false)) item += ":bottom";
    if (turning) item += turning->clockwise ? ":cw" : ":ccw";
    if (turning && turning->offset != 0) item += fmt::format("+{}", turning->offset);
  }
  return join(items, ",");
}

int Columns::find(Role role) const {
  const auto found = std::ranges::find(*this, role, &ColumnUse::role);
  return found == end() ? -1 : static_cast<int>(found - begin());
}

std::string Columns::side_order() const {
  std::string order;
  for (const ColumnUse& column : *this) {
    if (column.role <= Role::left) order += "urdl"[static_cast<int>(column.role)];
  }
  return std::ranges::is_permutation(order, std::string_view("urdl")) ? order : "";
}

bool Columns::place_pieces() const {
  const bool placed = find(Role::cell) >= 0 || (find(Role::row) >= 0 && find(Role::column) >= 0);
  const bool half_placed = !placed && (find(Role::row) >= 0 || find(Role::column) >= 0);
  return find(Role::turn) >= 0 && !half_placed &&
         (placed || (side_order().empty() && find(Role::piece) >= 0));
}

}  // namespace e2lab
