#pragma once

#include <string>
#include <variant>
#include <vector>

// A report before it is given a format. Every string but a figure's SVG is plain text.

namespace e2lab {

struct Cell {
  std::string text;
  std::string link;

  Cell(std::string words, std::string address = "")
      : text(std::move(words)), link(std::move(address)) {}
  Cell(const char* words) : text(words) {}
};

struct Table {
  std::vector<std::string> header;
  std::vector<std::vector<Cell>> rows;

  /// Whether the column holds figures, which align to the right.
  [[nodiscard]] bool numeric(std::size_t column) const;
};

struct Heading {
  int level;  ///< 1 for the title
  std::string text;
};

struct Paragraph {
  std::string text;
};

/// Only the HTML page shows figures.
struct Figure {
  Cell caption;
  std::string svg;
  bool small = false;  ///< several fit side by side
};

using Page = std::vector<std::variant<Heading, Paragraph, Table, Figure>>;

/// On a terminal a linked cell is a hyperlink; elsewhere the links follow their table.
std::string page_text(const Page& page, bool terminal);
std::string page_markdown(const Page& page);
/// How a page begins, which marks a file as safe to replace.
inline constexpr std::string_view html_start = "<!DOCTYPE html>\n<!-- e2lab report -->";
std::string page_html(const Page& page);

/// "-" for NaN.
std::string fixed(double value, int decimals, bool with_sign = false);
/// "950", "12.3k", "4.56M".
std::string compact(double value);
/// "3.2 ms", "41 s", "2.5 min", "3.0 h".
std::string duration(double seconds);

}  // namespace e2lab
