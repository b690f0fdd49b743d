#include "batch/report/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "src/util/embedded.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

template <class... Cases>
struct ByType : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
ByType(Cases...) -> ByType<Cases...>;

/// A user's text must not break a line, nor steer a terminal.
std::string one_line(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char letter) { return letter < ' ' || letter == 127; }, ' ');
  return text;
}

std::size_t letters_in(std::string_view text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; });
}

std::string wrapped(const std::string& text) {
  constexpr std::size_t line_width = 100;
  std::string lines;
  std::size_t used = 0;
  for (const std::string_view word : split(text, " ")) {
    const bool fits = used + word.size() < line_width;
    if (used > 0) lines += fits ? ' ' : '\n';
    used = (fits ? used + 1 : 0) + word.size();
    lines += word;
  }
  return lines;
}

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

std::string cell_html(const Cell& cell) {
  const std::string text = escape_markup(cell.text);
  return cell.link.empty() ? text
                           : fmt::format(R"(<a href="{}">{}</a>)", escape_markup(cell.link), text);
}

std::string table_html(const Table& table) {
  std::vector<std::string_view> kinds;
  std::string html = R"(<div class="scroll"><table><tr>)";
  for (std::size_t column = 0; column < table.header.size(); ++column) {
    kinds.emplace_back(table.numeric(column) ? " class=n" : "");
    html += fmt::format("<th{}>{}</th>", kinds.back(), escape_markup(table.header[column]));
  }
  for (const auto& row : table.rows) {
    html += "</tr>\n<tr>";
    for (std::size_t column = 0; column < row.size(); ++column)
      html += fmt::format("<td{}>{}</td>", kinds[column], cell_html(row[column]));
  }
  return html + "</tr></table></div>\n";
}

/// The blocks that are not empty, with a blank line between them.
template <class Render>
std::string rendered(const Page& page, const Render& render) {
  std::vector<std::string> blocks;
  for (const auto& block : page) blocks.push_back(std::visit(render, block));
  std::erase(blocks, "");
  return join(blocks, "\n");
}

}  // namespace

bool Table::numeric(std::size_t column) const {
  return std::ranges::all_of(rows, [&](const std::vector<Cell>& row) {
    return row[column].text.empty() || row[column].text.find_first_of("0123456789+-<") == 0;
  });
}

std::string page_text(const Page& page, bool terminal) {
  return rendered(page, ByType{[](const Heading& heading) {
                                 return fmt::format("{} {}\n", std::string(heading.level, '#'),
                                                    one_line(heading.text));
                               },
                               [](const Paragraph& paragraph) {
                                 return wrapped(one_line(paragraph.text)) + '\n';
                               },
                               [&](const Table& table) { return table_text(table, terminal); },
                               [](const Figure&) { return std::string(); }});
}

std::string page_markdown(const Page& page) {
  return rendered(
      page, ByType{[](const Heading& heading) {
                     return fmt::format("{} {}\n", std::string(heading.level, '#'),
                                        markdown_text(heading.text));
                   },
                   [](const Paragraph& paragraph) { return markdown_text(paragraph.text) + '\n'; },
                   [](const Table& table) { return table_markdown(table); },
                   [](const Figure&) { return std::string(); }});
}

std::string page_html(const Page& page) {
  const std::string body =
      rendered(page, ByType{[](const Heading& heading) {
                              return fmt::format("<h{0}>{1}</h{0}>", heading.level,
                                                 escape_markup(heading.text));
                            },
                            [](const Paragraph& paragraph) {
                              return fmt::format("<p>{}</p>", escape_markup(paragraph.text));
                            },
                            [](const Table& table) { return table_html(table); },
                            [](const Figure& figure) {
                              return fmt::format("<figure{}>{}<figcaption>{}</figcaption></figure>",
                                                 figure.small ? " class=small" : "", figure.svg,
                                                 cell_html(figure.caption));
                            }});
  return fmt::format(R"({}
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>{}</title><style>{}</style></head><body>
{}
</body></html>
)",
                     html_start, escape_markup(std::get<Heading>(page.front()).text),
                     embedded_text("report.css"), body);
}

std::string fixed(double value, int decimals, bool with_sign) {
  if (std::isnan(value)) return "-";
  return with_sign ? fmt::format("{:+.{}f}", value, decimals)
                   : fmt::format("{:.{}f}", value, decimals);
}

std::string compact(double value) {
  if (value > 0 && value < 10) return fmt::format("{:.2g}", value);
  if (!(value >= 999.5)) return fixed(value, 0);
  for (const char* unit : {"k", "M", "G"}) {
    value /= 1000;
    if (value < 999.5) return fmt::format("{:.3g}{}", value, unit);
  }
  return fmt::format("{:.0f}G", value);
}

std::string duration(double seconds) {
  if (std::isnan(seconds)) return "-";
  if (seconds < 0.9995) return fmt::format("{:.3g} ms", std::round(seconds * 1e5) / 100);
  if (seconds < 120) return fmt::format("{:.3g} s", seconds);
  return seconds < 7200 ? fmt::format("{:.1f} min", seconds / 60)
                        : fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace e2lab
