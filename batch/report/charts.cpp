#include "batch/report/charts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>

#include "batch/report/page.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

constexpr int row_height = 22;

std::string grid_lines(const Scale& x) {
  std::string lines;
  for (const auto& [value, label] : x.ticks())
    lines += fmt::format(R"(<line x1="{0:.1f}%" x2="{0:.1f}%" y2="100%" class="{1}"/>)", x(value),
                         value == 0 ? "zero" : "grid");
  return lines;
}

std::string axis_below(const Scale& x, const std::string& name) {
  std::string svg = R"(<div class="axis"><svg height="18">)";
  for (const auto& [value, label] : x.ticks())
    svg +=
        fmt::format(R"(<text x="{:.1f}%" y="14" text-anchor="middle">{}</text>)", x(value), label);
  return svg + "</svg>" + escape_markup(name) + "</div>";
}

/// A chart with a labelled row for each item; `draw` gets the item and the scale.
template <class Row, class Draw>
std::string row_chart(const std::vector<Row>& rows, const Scale& x, const std::string& axis,
                      const Draw& draw) {
  const std::string grid = grid_lines(x);
  std::string html =
      fmt::format(R"(<div class="rows" role="group" aria-label="{}">)", escape_markup(axis));
  for (const Row& row : rows)
    html += fmt::format("\n<span>{}</span><svg height=\"{}\">{}{}</svg>", escape_markup(row.label),
                        row_height, grid, draw(row));
  return html + "<span></span>" + axis_below(x, axis) + "</div>";
}

// data/report.css has five colours and six kinds of dashes. With a marker's shape, the dashes tell
// 36 lines apart in black and white.
constexpr std::size_t line_colours = 5;
constexpr std::size_t line_dashes = 6;

std::string style_classes(const Series& line) {
  return fmt::format("mark c{} d{}", line.style % line_colours, line.style % line_dashes);
}

/// The first lines have no marker, and then this is a small dot.
std::string marker(const Series& line, double across, double down) {
  constexpr std::array<std::string_view, 6> shapes = {"M-2 0a2 2 0 1 0 4 0a2 2 0 1 0-4 0",
                                                      "M-3-3h6v6h-6z",
                                                      "M0-4l4 7h-8z",
                                                      "M-4-4l8 8m0-8l-8 8",
                                                      "M0-4l4 4-4 4-4-4z",
                                                      "M-5 0h10M0-5v10"};
  return fmt::format(R"(<svg x="{:.1f}%" y="{:.1f}%"><path d="{}"/></svg>)", across, down,
                     shapes[line.style / line_dashes % shapes.size()]);
}

/// A ring, with its words on the side that has room.
std::string best_mark(const std::string& label, double across, double down) {
  const bool to_the_left = across > 50;
  return fmt::format(
      R"(<circle cx="{0:.1f}%" cy="{1:.1f}%" r="7" class="ring"/><text x="{0:.1f}%" y="{1:.1f}%" dx="{2}" dy="-9" text-anchor="{3}" class="best">{4}</text>)",
      across, down, to_the_left ? -8 : 8, to_the_left ? "end" : "start", escape_markup(label));
}

std::string line_marks(const Series& line, const Scale& x, const Scale& y) {
  constexpr std::size_t most_dots = 16;
  constexpr std::size_t points_a_marker = 8;
  // What is below the axis is drawn along it.
  const auto down = [&](double at) { return std::min(100 - y(at), 100.0); };
  std::string path;
  std::string dots;
  for (std::size_t i = 0; i < line.points.size(); ++i) {
    const double across = x(line.points[i].first);
    const double value = line.points[i].second;
    if (y(value) < 0) path.clear();
    path += fmt::format("{:.2f},{:.2f} ", across, down(value));
    if (i < line.intervals.size() && line.intervals[i].high > line.intervals[i].low)
      dots += fmt::format(
          R"(<line x1="{0:.1f}%" x2="{0:.1f}%" y1="{1:.1f}%" y2="{2:.1f}%" class="thin"/>)", across,
          down(line.intervals[i].low), down(line.intervals[i].high));
    const bool marked = line.points.size() <= most_dots ||
                        (line.style >= line_dashes && (i + line.style) % points_a_marker == 0);
    if (!line.joined || (marked && y(value) >= 0)) dots += marker(line, across, down(value));
    if (i == line.best && !line.best_label.empty())
      dots += best_mark(line.best_label, across, down(value));
  }
  return fmt::format(
      R"(<g class="{}"><svg viewBox="0 0 100 100" preserveAspectRatio="none"><polyline points="{}"/></svg>{}</g>)",
      style_classes(line), line.joined ? path : "", dots);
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
      // Lightness alone tells the value, to any eye and any printer.
      const double share = (value - seen.least()) / std::max(seen.most() - seen.least(), 1e-9);
      html +=
          std::isnan(value)
              ? "<span></span>"
              : fmt::format(
                    R"svg(<span{} style="background: hsl(212, 70%, {:.0f}%); color: {}">{}</span>)svg",
                    value == seen.most() ? R"( class="best")" : "", 95 - 72 * share,
                    share > 0.6 ? "#fff" : "#000", fixed(value, 1));
    }
  }
  return html + "</div>";
}

}  // namespace

std::string range_chart(const std::vector<RangeRow>& rows, const std::string& axis,
                        Scaling scaling) {
  constexpr std::array<std::string_view, 4> tones = {"c0", "c2", "c1", "muted"};
  Moments seen;
  for (const RangeRow& row : rows) {
    for (const double value : {row.low, row.dot, row.high}) {
      if (std::isfinite(value)) seen.add(value);
    }
  }
  const Scale x(seen, scaling);
  const auto at = [&](double value) { return std::clamp(x(value), 0.0, 100.0); };
  return row_chart(rows, x, axis, [&](const RangeRow& row) {
    const std::string range =
        std::isnan(row.low) ? ""
                            : fmt::format(R"(<line x1="{:.1f}%" x2="{:.1f}%" y1="50%" y2="50%"/>)",
                                          at(row.low), at(row.high));
    return fmt::format(R"(<g class="mark {}">{}<circle cx="{:.1f}%" cy="50%" r="3.5"/></g>)",
                       tones[static_cast<std::size_t>(row.tone)], range, at(row.dot));
  });
}

std::string bar_chart(const std::vector<BarRow>& rows, const std::string& axis) {
  Moments seen;
  std::vector<BarRow> labelled = rows;
  for (BarRow& row : labelled) {
    seen.add(row.value);
    row.label += ": " + compact(row.value);
  }
  const Scale x(seen, Scaling::from_zero);
  return row_chart(labelled, x, axis, [&](const BarRow& row) {
    return fmt::format(R"(<rect y="4" width="{:.1f}%" height="14" class="bar"/>)", x(row.value));
  });
}

std::string histogram_chart(const std::vector<HistogramRow>& rows, const std::string& axis) {
  Moments seen;
  for (const HistogramRow& row : rows) {
    seen.add(row.counts.begin()->first - 2);
    seen.add(row.counts.rbegin()->first + 2);
  }
  const Scale x(seen, Scaling::tight);
  const double width = std::clamp((x(1) - x(0)) * 0.85, 0.25, 5.0);
  return row_chart(rows, x, axis, [&](const HistogramRow& row) {
    const auto tallest =
        static_cast<double>(std::ranges::max_element(row.counts, {}, [](const auto& bin) {
                              return bin.second;
                            })->second);
    std::string bars;
    for (const auto& [value, count] : row.counts) {
      const double height = std::max(static_cast<double>(count) / tallest * (row_height - 4), 1.0);
      bars += fmt::format(
          R"(<rect x="{:.2f}%" y="{:.1f}" width="{:.2f}%" height="{:.1f}" class="bar"/>)",
          x(value) - width / 2, row_height - 2 - height, width, height);
    }
    return bars;
  });
}

std::string line_chart(const std::vector<Series>& lines, const ChartAxis& x_axis,
                       const ChartAxis& y_axis) {
  Moments xs;
  Moments ys;
  for (const Series& line : lines) {
    for (const auto& [across, value] : line.points) {
      xs.add(across);
      ys.add(std::max(value, y_axis.floor));
    }
    for (const auto& [low, high] : line.intervals) {
      ys.add(low);
      ys.add(high);
    }
  }
  const Scale x(xs, x_axis.scaling);
  const Scale y(ys, y_axis.scaling);
  std::string marks = grid_lines(x);
  for (const auto& [value, label] : y.ticks()) {
    marks += fmt::format(
        R"(<line x2="100%" y1="{0:.1f}%" y2="{0:.1f}%" class="grid"/><text x="-6" y="{0:.1f}%" dy="4" text-anchor="end">{1}</text>)",
        100 - y(value), label);
  }
  std::string legend;
  for (const Series& line : lines) {
    marks += line_marks(line, x, y);
    legend += fmt::format(
        R"(<span><svg width="40" height="10" class="{}"><polyline points="0,5 40,5"/>{}</svg> {}</span>)",
        style_classes(line), line.style >= line_dashes ? marker(line, 50, 50) : "",
        escape_markup(line.label));
  }
  return fmt::format(
      R"(<div class="lines" role="group" aria-label="{0}"><div class="axis-name">{0}</div><svg height="240">{1}</svg>{2}</div><div class="legend">{3}</div>)",
      escape_markup(y_axis.name), marks, axis_below(x, x_axis.name),
      lines.size() > 1 || lines.front().joined ? legend : "");
}

std::string heat_map(const HeatMap& map) {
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
  std::string html;
  for (std::size_t block = 0; block < blocks; ++block)
    html += heat_block(map, seen, block * columns / blocks, (block + 1) * columns / blocks);
  return html;
}

}  // namespace e2lab
