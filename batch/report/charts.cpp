#include "batch/report/charts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "batch/report/numbers.hpp"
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

}  // namespace

std::string range_chart(const std::vector<RangeRow>& rows, const std::string& axis,
                        Scaling scaling) {
  constexpr std::array<std::string_view, 4> tones = {"s0", "s2", "s1", "muted"};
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
  constexpr std::size_t most_dots = 16;
  Moments xs;
  Moments ys;
  const auto margin = [](const Series& line, std::size_t i) {
    return i < line.margins.size() && !std::isnan(line.margins[i]) ? line.margins[i] : 0;
  };
  for (const Series& line : lines) {
    for (std::size_t i = 0; i < line.points.size(); ++i) {
      xs.add(line.points[i].first);
      for (const double sign : {-1, 1})
        ys.add(std::max(line.points[i].second + sign * margin(line, i), y_axis.floor));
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
  for (std::size_t number = 0; number < lines.size(); ++number) {
    const Series& line = lines[number];
    std::string path;
    std::string dots;
    for (std::size_t i = 0; i < line.points.size(); ++i) {
      const double across = x(line.points[i].first);
      const double value = line.points[i].second;
      // What is below the axis is drawn along it.
      const auto down = [&](double at) { return std::min(100 - y(at), 100.0); };
      if (y(value) < 0) path.clear();
      path += fmt::format("{:.2f},{:.2f} ", across, down(value));
      if (margin(line, i) > 0)
        dots += fmt::format(
            R"(<line x1="{0:.1f}%" x2="{0:.1f}%" y1="{1:.1f}%" y2="{2:.1f}%" class="thin"/>)",
            across, down(value - margin(line, i)), down(value + margin(line, i)));
      if (!line.joined || (line.points.size() <= most_dots && y(value) >= 0))
        dots += fmt::format(R"(<circle cx="{:.1f}%" cy="{:.1f}%" r="2"/>)", across, down(value));
    }
    marks += fmt::format(
        R"(<g class="mark s{}"><svg viewBox="0 0 100 100" preserveAspectRatio="none"><polyline points="{}"/></svg>{}</g>)",
        number, line.joined ? path : "", dots);
    legend += fmt::format(
        R"(<span><svg width="26" height="10" class="mark s{}"><polyline points="0,5 26,5"/></svg> {}</span>)",
        number, escape_markup(line.label));
  }
  return fmt::format(
      R"(<div class="lines" role="group" aria-label="{0}"><div class="axis-name">{0}</div><svg height="240">{1}</svg>{2}</div><div class="legend">{3}</div>)",
      escape_markup(y_axis.name), marks, axis_below(x, x_axis.name),
      lines.size() > 1 || lines.front().joined ? legend : "");
}

std::string heat_map(const HeatMap& map) {
  constexpr std::size_t most_labelled = 6;
  Moments seen;
  for (const auto& row : map.values) {
    for (const double value : row) {
      if (!std::isnan(value)) seen.add(value);
    }
  }
  const std::size_t every = (map.columns.size() + most_labelled - 1) / most_labelled;
  std::string html = fmt::format(
      R"svg(<div class="heat" style="grid-template-columns: fit-content(30%) repeat({}, minmax(0, 1fr))"><b>{} \ {}</b>)svg",
      map.columns.size(), escape_markup(map.down), escape_markup(map.across));
  for (std::size_t column = 0; column < map.columns.size(); column += every) {
    html += fmt::format(R"(<b style="grid-column: span {}; text-align: {}">{}</b>)",
                        std::min(every, map.columns.size() - column), every > 1 ? "left" : "center",
                        escape_markup(map.columns[column]));
  }
  for (std::size_t row = 0; row < map.rows.size(); ++row) {
    html += "\n<b>" + escape_markup(map.rows[row]) + "</b>";
    for (const double value : map.values[row]) {
      // Lightness alone tells the value, to any eye and any printer.
      const double share = (value - seen.least()) / std::max(seen.most() - seen.least(), 1e-9);
      html +=
          std::isnan(value)
              ? "<span></span>"
              : fmt::format(
                    R"svg(<span title="{}" style="background: hsl(212, 70%, {:.0f}%); color: {}">{}</span>)svg",
                    fixed(value, 1), 95 - 72 * share, share > 0.6 ? "#fff" : "#000",
                    every == 1 ? fixed(value, 1) : "");
    }
  }
  return html + fmt::format(R"(</div><div class="legend">Lightest {}, darkest {}</div>)",
                            fixed(seen.least(), 1), fixed(seen.most(), 1));
}

}  // namespace e2lab
