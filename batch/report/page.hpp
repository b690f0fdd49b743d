#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "batch/report/numbers.hpp"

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

  /// Whether the column holds figures, which align to the right.
  [[nodiscard]] bool numeric(std::size_t column) const;
};

struct Heading {
  int level;  ///< 1 for the title
  std::string text;
};

struct Paragraph {
  /// The last two are never wrapped. The HTML page has a link in place of an address.
  enum class Style : std::uint8_t { plain, answer, warning, command, address };

  std::string text;
  Style style = Style::plain;
};

/// Only the HTML page shows figures.
struct Figure {
  enum class Size : std::uint8_t { chart, board, beside };

  Cell caption;
  std::string markup;
  Size size = Size::chart;
};

/// On the HTML page: links to the headings that follow.
struct Contents {};

using Block = std::variant<Heading, Paragraph, Table, Figure, Contents>;
using Page = std::vector<Block>;

/// On a terminal a linked cell is a hyperlink; elsewhere the links follow their table.
std::string page_text(const Page& page, bool terminal);
std::string page_markdown(const Page& page);
/// A part of a document, which needs no package.
std::string page_latex(const Page& page);
/// How a page begins, which marks a file as safe to replace.
inline constexpr std::string_view html_start = "<!DOCTYPE html>\n<!-- e2lab report -->";
std::string page_html(const Page& page);

}  // namespace e2lab
