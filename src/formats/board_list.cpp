#include "src/formats/board_list.hpp"

#include <algorithm>

#include "src/formats/letters.hpp"
#include "src/formats/pasted_links.hpp"
#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

std::string_view letters_in_link(std::string_view link) {
  link.remove_prefix(link.find("board_edges=") + std::string_view("board_edges=").size());
  return link.substr(0, link.find_first_not_of("abcdefghijklmnopqrstuvwxyz"));
}

}  // namespace

std::vector<Source> split_boards(Source source) {
  std::vector<Source> boards;
  const auto add = [&](int line, std::string_view text) {
    boards.push_back({fmt::format("{}, line {}", source.name, line), std::string(text)});
  };
  at_place(source.name, [&] { require_few_lines(source.text); });
  const std::vector<Line> lines = content_lines(source.text);
  if (!lines.empty() && lines[0].text.starts_with('{')) {
    if (std::ranges::all_of(lines, [](const Line& line) {
          return line.text.starts_with('{') && line.text.ends_with('}');
        })) {
      for (const Line& line : lines) add(line.number, line.text);
    }
  } else if (holds_a_link(source.text)) {
    const std::vector<PastedLink> links = pasted_links(source.text, {});
    // A report may show its one board in two viewers.
    if (std::ranges::any_of(links, [&](const PastedLink& link) {
          return letters_in_link(link.text) != letters_in_link(links[0].text);
        })) {
      for (const PastedLink& link : links) add(link.line, link.text);
    }
  } else {
    // One whole board among them shows that these are no rows of a single one.
    bool any_whole = false;
    for (const Line& line : lines) {
      for (const std::string_view field :
           line.text.size() < 16 ? std::vector<std::string_view>() : split(line.text, " \t,;\"")) {
        if (is_letters(field)) add(line.number, field);
        any_whole = any_whole || is_whole_board(field);
      }
    }
    if (!any_whole) boards.clear();
  }
  if (boards.size() < 2) boards = {std::move(source)};
  return boards;
}

}  // namespace e2lab
