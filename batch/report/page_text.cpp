// A page for a terminal, and as Markdown.

#include <algorithm>

#include "batch/report/rendering.hpp"

namespace e2lab {
namespace {

std::string table_text(const Table& table, bool terminal) {
  std::vector<std::vector<Cell>> rows = {{table.header.begin(), table.header.end()}};
  rows.insert(rows.end(), table.rows.begin(), table.rows.end());
  std::vector<std::string> lines(rows.size());
  std::string links;
  for (std::size_t column = 0; column < table.header.size(); ++column) {
    std::size_t width = 0;
    for (const auto& row : rows) width = std::max(width, letters_in(row[column].text));
    const bool right = table.numeric(column);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const Cell& cell = rows[i][column];
      const std::string padding(width - letters_in(cell.text), ' ');
      std::string text = one_line(cell.text);
      if (!cell.link.empty() && terminal)
        text = fmt::format("\x1b]8;;{}\x1b\\{}\x1b]8;;\x1b\\", cell.link, text);
      if (!cell.link.empty() && !terminal)
        links += one_line(fmt::format("{} {}, {} {}: {}", table.header[0], rows[i][0].text,
                                      table.header[column], cell.text, cell.link)) +
                 '\n';
      lines[i] += (right ? padding + text : text + padding) + "  ";
    }
  }
  for (std::string& line : lines) line.erase(line.find_last_not_of(' ') + 1);
  return join(lines, "\n") + '\n' + (links.empty() ? "" : '\n' + links);
}

std::string markdown_text(const std::string& text) {
  std::string escaped;
  for (const char letter : one_line(text)) {
    if (std::string_view("\\`*_[]<>|&~#$!").find(letter) != std::string_view::npos) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

std::string table_markdown(const Table& table) {
  std::string head = "|";
  std::string rule = "\n|";
  for (std::size_t column = 0; column < table.header.size(); ++column) {
    head += fmt::format(" {} |", markdown_text(table.header[column]));
    rule += table.numeric(column) ? "--:|" : "---|";
  }
  std::string text = head + rule;
  for (const auto& row : table.rows) {
    text += "\n|";
    for (const Cell& cell : row) {
      text += cell.link.empty() ? fmt::format(" {} |", markdown_text(cell.text))
                                : fmt::format(" [{}]({}) |", markdown_text(cell.text), cell.link);
    }
  }
  return text + '\n';
}

bool is_verbatim(const Paragraph& paragraph) {
  return paragraph.style >= Paragraph::Style::command;
}

}  // namespace

std::string page_text(const Page& page, bool terminal) {
  return rendered(
      page,
      [](const Heading& heading) {
        if (heading.of_figures) return std::string();
        return fmt::format("{} {}\n", std::string(heading.level, '#'), one_line(heading.text));
      },
      [](const Paragraph& paragraph) {
        return (is_verbatim(paragraph) ? "  " + one_line(paragraph.text)
                                       : wrapped(one_line(paragraph.text))) +
               '\n';
      },
      [&](const Table& table) { return table_text(table, terminal); });
}

std::string page_markdown(const Page& page) {
  return rendered(
      page,
      [](const Heading& heading) {
        if (heading.of_figures) return std::string();
        return fmt::format("{} {}\n", std::string(heading.level, '#'), markdown_text(heading.text));
      },
      [](const Paragraph& paragraph) {
        if (paragraph.style == Paragraph::Style::address)
          return fmt::format("[The board in the viewer]({})\n", paragraph.text);
        return markdown_text(paragraph.text) + '\n';
      },
      [](const Table& table) { return table_markdown(table); });
}

}  // namespace e2lab
