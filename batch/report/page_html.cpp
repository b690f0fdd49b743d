#include <algorithm>
#include <array>

#include "batch/report/rendering.hpp"
#include "src/util/embedded.hpp"

namespace e2lab {
namespace {

/// A line may break between the words of a command, but not at the dashes of a flag.
std::string text_html(const std::string& text) {
  if (!text.starts_with("e2lab ")) return escape_markup(text);
  std::string html = R"(<span class="word">)";
  for (const char letter : escape_markup(text))
    html += letter == ' ' ? R"(</span> <span class="word">)" : std::string(1, letter);
  return html + "</span>";
}

std::string cell_html(const Cell& cell) {
  const std::string text = text_html(cell.text);
  return cell.link.empty() ? text
                           : fmt::format(R"(<a href="{}">{}</a>)", escape_markup(cell.link), text);
}

/// Only a word that could push a table off the page may be broken anywhere.
std::string breakable(const std::string& text, const std::string& html) {
  const auto is_long = [](std::string_view word) { return word.size() > 16; };
  return std::ranges::any_of(split(text, " -"), is_long)
             ? R"(<span class="long">)" + html + "</span>"
             : html;
}

/// On a screen that is too narrow for its columns, each row becomes a card of labelled values.
std::string table_html(const Table& table) {
  if (table.charted) return "";
  const std::size_t columns = table.header.size();
  std::vector<std::string> attributes;
  std::string html = fmt::format(R"(<table class="{}"><thead><tr>)", columns > 6   ? "wide"
                                                                     : columns > 2 ? "medium"
                                                                                   : "narrow");
  for (std::size_t column = 0; column < columns; ++column) {
    const std::string name = escape_markup(table.header[column]);
    const std::string_view kind = table.numeric(column) ? R"( class="n")" : "";
    attributes.push_back(fmt::format(R"({} data-name="{}")", kind, name));
    html += fmt::format("<th{}>{}</th>", kind, breakable(table.header[column], name));
  }
  html += "</tr></thead><tbody>";
  for (const auto& row : table.rows) {
    html += "\n<tr>";
    for (std::size_t column = 0; column < row.size(); ++column)
      html += fmt::format("<td{}>{}</td>", attributes[column],
                          breakable(row[column].text, cell_html(row[column])));
    html += "</tr>";
  }
  return html + "</tbody></table>";
}

std::string paragraph_html(const Paragraph& paragraph) {
  constexpr std::array<std::string_view, 4> kinds = {"plain", "answer", "warning", "command"};
  if (paragraph.style == Paragraph::Style::address) return "";
  return fmt::format(R"(<p class="{}">{}</p>)", kinds[static_cast<std::size_t>(paragraph.style)],
                     text_html(paragraph.text));
}

std::string contents_html(const Page& page) {
  std::string html = R"(<nav aria-label="Contents"><b>Contents</b>)";
  int number = 0;
  for (const Block& block : page) {
    const auto* heading = std::get_if<Heading>(&block);
    if (heading == nullptr) continue;
    const std::string link =
        fmt::format(R"(<a href="#part-{}">{}</a>)", number++, escape_markup(heading->text));
    if (heading->level == 2) html += "\n<br><b>" + link + "</b>";
    if (heading->level == 3) html += " · " + link;
  }
  return html + "</nav>";
}

}  // namespace

std::string page_html(const Page& page) {
  constexpr std::array<std::string_view, 3> sizes = {"chart", "board", "beside"};
  int headings = 0;
  const std::string body = rendered(
      page,
      [&](const Heading& heading) {
        return fmt::format(R"(<h{0} id="part-{1}">{2}</h{0}>)", heading.level, headings++,
                           escape_markup(heading.text));
      },
      [](const Paragraph& paragraph) { return paragraph_html(paragraph); },
      [](const Table& table) { return table_html(table); },
      [&](const Figure& figure) {
        return fmt::format(R"(<figure class="{}">{}<figcaption>{}</figcaption></figure>)",
                           sizes[static_cast<std::size_t>(figure.size)], figure.drawing.html,
                           cell_html(figure.caption));
      },
      [&](const Contents&) { return contents_html(page); });
  return fmt::format(R"({}
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>{}</title><style>{}</style></head><body>
{}
</body></html>
)",
                     html_start, escape_markup(std::get<Heading>(page.front()).text),
                     embedded_text("report.css"), body);
}

}  // namespace e2lab
