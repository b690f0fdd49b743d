#pragma once

#include <fmt/format.h>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

// A report before it is given a format. Every string but a figure's markup is plain text.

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
  bool charted = false;  ///< a figure shows all of it, so the HTML page leaves it out
  std::string caption;

  /// Whether the column holds figures, which align to the right.
  [[nodiscard]] bool numeric(std::size_t column) const;
};

struct Heading {
  int level;  ///< 1 for the title
  std::string text;
  bool of_figures = false;  ///< nothing else stands under it, so only the HTML page shows it
};

struct Paragraph {
  /// The last two are never wrapped. The HTML page has a link in place of an address.
  enum class Style : std::uint8_t { plain, answer, warning, command, address };

  std::string text;
  Style style = Style::plain;
};

/// A chart in both its forms.
struct Chart {
  std::string html;  ///< it stretches with the page
  std::string svg;   ///< the inside of a file of its own
  int width = 0;     ///< of that
  int height = 0;
};

/// Only the HTML page shows figures.
struct Figure {
  enum class Size : std::uint8_t { chart, board, beside };

  Cell caption;
  Chart drawing;
  Size size = Size::chart;
};

/// On the HTML page: links to the headings that follow.
struct Contents {};

using Block = std::variant<Heading, Paragraph, Table, Figure, Contents>;

struct Page : std::vector<Block> {
  using vector::vector;

  void heading(int level, std::string text) { emplace_back(Heading{level, std::move(text)}); }
  template <class... Args>
  void say(fmt::format_string<Args...> format, Args&&... args) {
    emplace_back(Paragraph{fmt::format(format, std::forward<Args>(args)...)});
  }
  void warn(const std::string& text) {
    emplace_back(Paragraph{"Warning: " + text, Paragraph::Style::warning});
  }
  void chart(std::string caption, Chart drawing) {
    emplace_back(Figure{std::move(caption), std::move(drawing)});
  }
  /// Names each table after the headings that it stands under.
  void caption_tables();
  /// The tables whose captions have these words, in any letter case. Refuses if there are none.
  [[nodiscard]] Page tables_about(std::string_view words, bool with_headings) const;
};

/// On a terminal a linked cell is a hyperlink; elsewhere the links follow their table.
std::string page_text(const Page& page, bool terminal);
std::string page_markdown(const Page& page);
/// A part of a document, which needs no package.
std::string page_latex(const Page& page);
/// How a page begins, which marks a file as safe to replace.
inline constexpr std::string_view html_start = "<!DOCTYPE html>\n<!-- e2lab report -->";
std::string page_html(const Page& page);
/// Likewise for a chart's file.
inline constexpr std::string_view svg_start =
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!-- e2lab chart -->";
/// Each chart as the name and the text of an SVG file.
std::vector<std::pair<std::string, std::string>> page_figures(const Page& page);

std::string fixed(double value, int decimals, bool with_sign = false);
/// "950", "12.3k", "4.56M".
std::string compact(double value);
/// "3.2 ms", "41 s", "2.5 min", "3.0 h", "12 years".
std::string duration(double seconds);

}  // namespace e2lab
