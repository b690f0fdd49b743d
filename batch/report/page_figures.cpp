#include "batch/report/rendering.hpp"

namespace e2lab {
namespace {

/// A few words in small letters, safe as a file's name.
std::string slug_of(const std::string& text) {
  constexpr std::size_t most_letters = 60;
  std::string words = lower_case(text.substr(0, most_letters));
  std::ranges::replace_if(
      words, [](unsigned char letter) { return letter > 127 || std::isalnum(letter) == 0; }, ' ');
  return join_words(words, "-");
}

/// The caption is a group of its own, for an author to take away.
std::string file_of(const Chart& chart, const std::string& caption) {
  constexpr int line_height = 15;
  constexpr int letter_width = 7;
  const std::string lines = wrapped(one_line(caption), chart.width / letter_width);
  std::string below;
  int height = chart.height + line_height;
  for (const std::string_view line : split(lines, "\n")) {
    below += fmt::format(R"(<text x="8" y="{}">{}</text>)", height, escape_markup(line));
    height += line_height;
  }
  return fmt::format(R"({0}
<svg xmlns="http://www.w3.org/2000/svg" width="{1}" height="{2}" viewBox="0 0 {1} {2}" font-family="sans-serif" font-size="12">
<title>{3}</title><rect width="{1}" height="{2}" fill="#fff"/>
{4}
<g id="caption" font-size="11">{5}</g>
</svg>
)",
                     svg_start, chart.width, height, escape_markup(caption), chart.svg, below);
}

}  // namespace

std::vector<std::pair<std::string, std::string>> page_figures(const Page& page) {
  std::vector<std::pair<std::string, std::string>> files;
  std::array<std::string, 2> headings;  // the part's, and the last within it
  for (const Block& block : page) {
    if (const auto* heading = std::get_if<Heading>(&block); heading != nullptr) {
      if (heading->level == 2) headings[0] = heading->text;
      headings[1] = heading->text;
    }
    const auto* figure = std::get_if<Figure>(&block);
    if (figure == nullptr || figure->drawing.svg.empty()) continue;
    const std::string& caption = figure->caption.text;
    files.emplace_back(
        fmt::format("{:02}-{}.svg", files.size() + 1, slug_of(headings[1])),
        file_of(figure->drawing, fmt::format("{}. {}. {}", headings[1], headings[0], caption)));
  }
  return files;
}

}  // namespace e2lab
