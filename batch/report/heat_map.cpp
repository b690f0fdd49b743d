#include <span>

#include "batch/report/charts.hpp"
#include "batch/report/rendering.hpp"

namespace e2lab {
namespace {

/// A cell's colour and that of its text. Lightness alone tells the value, to any eye and printer.
std::pair<std::string, std::string_view> shade_of(double value, const Moments& seen) {
  const double share = (value - seen.least()) / std::max(seen.most() - seen.least(), 1e-9);
  const auto between = [&](double light, double dark) {
    return std::lround(light + share * (dark - light));
  };
  return {fmt::format("#{:02x}{:02x}{:02x}", between(233, 18), between(242, 56), between(251, 100)),
          share > 0.55 ? "#fff" : "#000"};
}

/// The columns from `first` up to `end`.
std::string heat_block(const HeatMap& map, const Moments& seen, std::size_t first,
                       std::size_t end) {
  std::string html = fmt::format(
      R"svg(<div class="heat" style="grid-template-columns: fit-content(24%) repeat({}, minmax(0, 1fr))"><b>{} \ {}</b>)svg",
      end - first, escape_markup(map.down), escape_markup(map.across));
  for (std::size_t column = first; column < end; ++column)
    html += "<b>" + escape_markup(map.columns[column]) + "</b>";
  for (std::size_t row = 0; row < map.rows.size(); ++row) {
    html += "\n<b>" + escape_markup(map.rows[row]) + "</b>";
    for (const double value : std::span(map.values[row]).subspan(first, end - first)) {
      if (std::isnan(value)) {
        html += "<span></span>";
        continue;
      }
      const auto [paper, ink] = shade_of(value, seen);
      html +=
          fmt::format(R"(<span{} style="background: {}; color: {}">{}</span>)",
                      value == seen.most() ? R"( class="best")" : "", paper, ink, fixed(value, 1));
    }
  }
  return html + "</div>";
}

void draw_file(Chart& chart, const HeatMap& map, const Moments& seen) {
  constexpr int high = 24;
  const std::string corner = map.down + " \\ " + map.across;
  const int left = std::max(room_for(map.rows), room_for({corner}));
  const int wide = std::max(room_for(map.columns), 56);
  const auto write = [&](int x, int y, const std::string& text, std::string_view ink = "#000") {
    chart.svg += fmt::format(R"(<text x="{}" y="{}" text-anchor="middle" fill="{}">{}</text>)", x,
                             y + 16, ink, escape_markup(text));
  };
  write(left / 2, 0, corner);
  for (int column = 0; column < std::ssize(map.columns); ++column) {
    const int x = left + column * wide;
    write(x + wide / 2, 0, map.columns[column]);
    for (int row = 0; row < std::ssize(map.rows); ++row) {
      const int y = (row + 1) * high;
      if (column == 0) write(left / 2, y, map.rows[row]);
      const double value = map.values[row][column];
      if (std::isnan(value)) continue;
      const auto [paper, ink] = shade_of(value, seen);
      const std::string_view box = R"(<rect x="{}" y="{}" width="{}" height="{}" {}/>)";
      chart.svg +=
          fmt::format(fmt::runtime(box), x, y, wide - 1, high - 1, "fill=\"" + paper + '"');
      if (value == seen.most())
        chart.svg += fmt::format(fmt::runtime(box), x + 2, y + 2, wide - 5, high - 5,
                                 fmt::format(R"(fill="none" stroke="{}" stroke-width="2")", ink));
      write(x + wide / 2, y, fixed(value, 1), ink);
    }
  }
  chart.width = std::max(left + wide * static_cast<int>(map.columns.size()) + 8, 400);
  chart.height = high * static_cast<int>(map.rows.size() + 1) + 8;
}

}  // namespace

Chart heat_map(const HeatMap& map) {
  // As many as keep their numbers on a phone. More go on in another block.
  constexpr std::size_t most_columns = 7;
  Moments seen;
  for (const auto& row : map.values) {
    for (const double value : row) {
      if (!std::isnan(value)) seen.add(value);
    }
  }
  const std::size_t columns = map.columns.size();
  const std::size_t blocks = (columns + most_columns - 1) / most_columns;
  Chart chart;
  for (std::size_t block = 0; block < blocks; ++block)
    chart.html += heat_block(map, seen, block * columns / blocks, (block + 1) * columns / blocks);
  draw_file(chart, map, seen);
  return chart;
}

}  // namespace e2lab
