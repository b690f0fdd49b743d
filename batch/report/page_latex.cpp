#include <algorithm>
#include <array>
#include <map>

#include "batch/report/rendering.hpp"

namespace e2lab {
namespace {

std::string latex_text(const std::string& text) {
  // The tree of variants is drawn with letters that LaTeX does not know.
  static const std::map<std::string_view, std::string_view> spelled = {{"\\", "\\textbackslash{}"},
                                                                       {"~", "\\textasciitilde{}"},
                                                                       {"^", "\\textasciicircum{}"},
                                                                       {"<", "\\textless{}"},
                                                                       {">", "\\textgreater{}"},
                                                                       {"|", "\\textbar{}"},
                                                                       {"--", "-{}-"},
                                                                       {"[", "{[}"},
                                                                       {"*", "{*}"},
                                                                       {"`", "\\`{}"},
                                                                       {"├", "\\quad"},
                                                                       {"└", "\\quad"},
                                                                       {"│", "\\quad"}};
  const std::string line = one_line(text);
  std::string escaped;
  for (std::string_view rest = line; !rest.empty();) {
    const auto special = std::ranges::find_if(
        spelled, [&](const auto& entry) { return rest.starts_with(entry.first); });
    if (special != spelled.end()) {
      escaped += special->second;
      rest.remove_prefix(special->first.size());
      continue;
    }
    if (std::string_view("&%$#_{}").find(rest.front()) != std::string_view::npos) escaped += '\\';
    escaped += rest.front();
    rest.remove_prefix(1);
  }
  return escaped;
}

std::string table_latex(const Table& table) {
  const auto line = [](const std::vector<Cell>& cells) {
    std::vector<std::string> texts(cells.size());
    std::ranges::transform(cells, texts.begin(), latex_text, &Cell::text);
    return join(texts, " & ") + " \\\\\n";
  };
  std::string columns;
  for (std::size_t column = 0; column < table.header.size(); ++column)
    columns += table.numeric(column) ? 'r' : 'l';
  std::string text = "\\begin{table}[!htbp]\n\\centering\n\\caption{" + latex_text(table.caption) +
                     "}\n\\begin{tabular}{" + columns + "}\n\\hline\n" +
                     line({table.header.begin(), table.header.end()}) + "\\hline\n";
  for (const auto& row : table.rows) text += line(row);
  return text + "\\hline\n\\end{tabular}\n\\end{table}\n";
}

}  // namespace

std::string page_latex(const Page& page) {
  constexpr std::array<std::string_view, 4> commands = {"section", "subsection", "subsubsection",
                                                        "paragraph"};
  return rendered(
      page,
      [&](const Heading& heading) {
        if (heading.of_figures) return std::string();
        return fmt::format("\\{}*{{{}}}\n", commands.at(heading.level - 1),
                           latex_text(heading.text));
      },
      [](const Paragraph& paragraph) {
        if (paragraph.style == Paragraph::Style::address) return std::string();
        const std::string text = latex_text(paragraph.text);
        return (paragraph.style == Paragraph::Style::command ? "\\texttt{" + text + '}' : text) +
               '\n';
      },
      [](const Table& table) { return table_latex(table); });
}

}  // namespace e2lab
