#include "batch/report/charts.hpp"

#include <array>

#include "batch/report/rendering.hpp"

namespace e2lab {
namespace {

constexpr int row_height = 22;
constexpr int plot_width = 520;
constexpr int plot_height = 240;
constexpr int axis_height = 40;

/// Where marks are drawn: on the page in percent, or in a file in pixels, which any editor reads.
struct Canvas {
  [[nodiscard]] bool is_page() const { return width == 0; }
  [[nodiscard]] std::string x(double percent) const { return along(width, percent); }
  [[nodiscard]] std::string y(double percent) const { return along(height, percent); }
  [[nodiscard]] std::string along(double pixels, double percent) const {
    return is_page() ? fmt::format("{:.2f}%", percent) : fixed(pixels * percent / 100, 2);
  }

  double width = 0;
  double height = 0;
};

// Five colours that colour-blind readers tell apart. With a marker's shape, the dashes tell 36
// lines apart in black and white.
constexpr std::array colours = {"#0b6bb5", "#d55e00", "#008a66", "#b8579a", "#1c2128"};
constexpr std::array dashes = {"none", "7 4", "2 3", "10 3 2 3", "17 5", "2 2 2 8"};

std::string coloured(std::size_t colour, const std::string& marks) {
  return fmt::format(R"(<g class="mark c{0}" fill="{1}" stroke="{1}" stroke-width="2">{2}</g>)",
                     colour % colours.size(), colours[colour % colours.size()], marks);
}

std::string moved(int x, int y, const std::string& svg) {
  return fmt::format("\n<g transform=\"translate({} {})\">{}</g>", x, y, svg);
}

std::string words(std::string_view x, int y, std::string_view anchor, const std::string& text) {
  return fmt::format(R"(<text x="{}" y="{}" text-anchor="{}">{}</text>)", x, y, anchor,
                     escape_markup(text));
}

std::string grid_lines(const Canvas& canvas, const Scale& x) {
  std::string lines;
  for (const auto& [value, label] : x.ticks())
    lines += fmt::format(R"(<line x1="{0}" x2="{0}" y2="{1}" class={2}/>)", canvas.x(x(value)),
                         canvas.y(100),
                         value == 0 ? R"("zero" stroke="#555")" : R"("grid" stroke="#ddd")");
  return lines;
}

std::string axis_below(const Canvas& canvas, const Scale& x, const std::string& name) {
  std::string ticks;
  for (const auto& [value, label] : x.ticks())
    ticks += words(canvas.x(x(value)), 14, "middle", label);
  if (!canvas.is_page()) return ticks + words(canvas.x(50), 32, "middle", name);
  return R"(<div class="axis"><svg height="18">)" + ticks + "</svg>" + escape_markup(name) +
         "</div>";
}

/// A chart with a labelled row for each item; `draw` gets the canvas and the item.
template <class Row, class Draw>
Chart row_chart(const std::vector<Row>& rows, const Scale& x, const std::string& axis,
                const Draw& draw) {
  const Canvas page;
  const Canvas file{plot_width, row_height};
  int left = 0;
  for (const Row& row : rows) left = std::max(left, room_for({row.label}));
  Chart chart{
      fmt::format(R"(<div class="rows" role="group" aria-label="{}">)", escape_markup(axis)), "",
      left + plot_width + 30, 8};
  for (const Row& row : rows) {
    chart.html +=
        fmt::format("\n<span>{}</span><svg height=\"{}\">{}{}</svg>", escape_markup(row.label),
                    row_height, grid_lines(page, x), draw(page, row));
    chart.svg += moved(left, chart.height,
                       words("-10", 15, "end", row.label) + grid_lines(file, x) + draw(file, row));
    chart.height += row_height;
  }
  chart.html += "<span></span>" + axis_below(page, x, axis) + "</div>";
  chart.svg += moved(left, chart.height, axis_below(file, x, axis));
  chart.height += axis_height;
  return chart;
}

std::string bar(const Canvas& canvas, double left, double width, double height) {
  return fmt::format(
      R"(<rect x="{}" y="{:.1f}" width="{}" height="{:.1f}" class="bar" fill="{}"/>)",
      canvas.x(left), row_height - 3 - height, canvas.x(width), height, colours[0]);
}

/// The first lines have no marker, and then this is a small dot.
std::string marker(const Canvas& canvas, const Series& line, double across, double down) {
  constexpr std::array<std::string_view, 6> shapes = {"M-2 0a2 2 0 1 0 4 0a2 2 0 1 0-4 0",
                                                      "M-3-3h6v6h-6z",
                                                      "M0-4l4 7h-8z",
                                                      "M-4-4l8 8m0-8l-8 8",
                                                      "M0-4l4 4-4 4-4-4z",
                                                      "M-5 0h10M0-5v10"};
  return fmt::format(
      fmt::runtime(canvas.is_page()
                       ? R"(<svg x="{}" y="{}"><path d="{}" stroke-width="1.2"/></svg>)"
                       : R"svg(<path transform="translate({} {})" d="{}" stroke-width="1.2"/>)svg"),
      canvas.x(across), canvas.y(down), shapes[line.style / dashes.size() % shapes.size()]);
}

/// A ring, with its words on the side that has room.
std::string best_mark(const Canvas& canvas, const std::string& label, double across, double down) {
  const bool to_the_left = across > 50;
  return fmt::format(
      R"(<circle cx="{0}" cy="{1}" r="7" fill="none"/><text x="{0}" y="{1}" dx="{2}" dy="-9" text-anchor="{3}" class="best" stroke="none">{4}</text>)",
      canvas.x(across), canvas.y(down), to_the_left ? -8 : 8, to_the_left ? "end" : "start",
      escape_markup(label));
}

std::string polyline(const Series& line, const std::string& points) {
  return fmt::format(R"(<polyline points="{}" fill="none" stroke-dasharray="{}"/>)", points,
                     dashes[line.style % dashes.size()]);
}

std::string line_marks(const Canvas& canvas, const Series& line, const Scale& x, const Scale& y) {
  constexpr std::size_t most_dots = 16;
  constexpr std::size_t points_a_marker = 8;
  // What is below the axis is drawn along it.
  const auto down = [&](double at) { return std::min(100 - y(at), 100.0); };
  // A path takes no percentages, so on the page it lies in a stretched square of its own.
  const Canvas path_canvas = canvas.is_page() ? Canvas{100, 100} : canvas;
  std::string path;
  std::string dots;
  for (std::size_t i = 0; i < line.points.size(); ++i) {
    const double across = x(line.points[i].first);
    const double value = line.points[i].second;
    if (y(value) < 0) path.clear();
    path += fmt::format("{},{} ", path_canvas.x(across), path_canvas.y(down(value)));
    if (i < line.intervals.size() && line.intervals[i].high > line.intervals[i].low)
      dots += fmt::format(R"(<line x1="{0}" x2="{0}" y1="{1}" y2="{2}" stroke-width="1.2"/>)",
                          canvas.x(across), canvas.y(down(line.intervals[i].low)),
                          canvas.y(down(line.intervals[i].high)));
    const bool marked = line.points.size() <= most_dots ||
                        (line.style >= dashes.size() && (i + line.style) % points_a_marker == 0);
    if (!line.joined || (marked && y(value) >= 0))
      dots += marker(canvas, line, across, down(value));
    if (i == line.best && !line.best_label.empty())
      dots += best_mark(canvas, line.best_label, across, down(value));
  }
  path = line.joined ? polyline(line, path) : "";
  if (canvas.is_page())
    path = R"(<svg viewBox="0 0 100 100" preserveAspectRatio="none">)" + path + "</svg>";
  return coloured(line.style, path + dots);
}

std::string plot(const Canvas& canvas, const std::vector<Series>& lines, const Scale& x,
                 const Scale& y) {
  std::string marks = grid_lines(canvas, x);
  for (const auto& [value, label] : y.ticks()) {
    marks += fmt::format(
        R"(<line x2="{0}" y1="{1}" y2="{1}" class="grid" stroke="#ddd"/><text x="-6" y="{1}" dy="4" text-anchor="end">{2}</text>)",
        canvas.x(100), canvas.y(100 - y(value)), escape_markup(label));
  }
  for (const Series& line : lines) marks += line_marks(canvas, line, x, y);
  return marks;
}

}  // namespace

Chart range_chart(const std::vector<RangeRow>& rows, const std::string& axis, Scaling scaling) {
  constexpr std::array<std::size_t, 3> tones = {0, 2, 1};
  Moments seen;
  for (const RangeRow& row : rows) {
    for (const double value : {row.low, row.dot, row.high}) {
      if (std::isfinite(value)) seen.add(value);
    }
  }
  const Scale x(seen, scaling);
  return row_chart(rows, x, axis, [&](const Canvas& canvas, const RangeRow& row) {
    const auto at = [&](double value) { return canvas.x(std::clamp(x(value), 0.0, 100.0)); };
    std::string marks;
    if (!std::isnan(row.low))
      marks = fmt::format(R"(<line x1="{0}" x2="{1}" y1="{2}" y2="{2}"/>)", at(row.low),
                          at(row.high), canvas.y(50));
    marks += fmt::format(R"(<circle cx="{}" cy="{}" r="3.5"/>)", at(row.dot), canvas.y(50));
    if (row.tone != Tone::muted) return coloured(tones[static_cast<std::size_t>(row.tone)], marks);
    return R"(<g class="mark muted" fill="#fff" stroke="#555" stroke-width="2">)" + marks + "</g>";
  });
}

Chart bar_chart(const std::vector<BarRow>& rows, const std::string& axis) {
  Moments seen;
  std::vector<BarRow> labelled = rows;
  for (BarRow& row : labelled) {
    seen.add(row.value);
    row.label += ": " + compact(row.value);
  }
  const Scale x(seen, Scaling::from_zero);
  return row_chart(labelled, x, axis, [&](const Canvas& canvas, const BarRow& row) {
    return bar(canvas, 0, x(row.value), 15);
  });
}

Chart histogram_chart(const std::vector<HistogramRow>& rows, const std::string& axis) {
  Moments seen;
  for (const HistogramRow& row : rows) {
    seen.add(row.counts.begin()->first - 2);
    seen.add(row.counts.rbegin()->first + 2);
  }
  const Scale x(seen, Scaling::tight);
  const double width = std::clamp((x(1) - x(0)) * 0.85, 0.25, 5.0);
  return row_chart(rows, x, axis, [&](const Canvas& canvas, const HistogramRow& row) {
    Moments counts;
    for (const auto& bin : row.counts) counts.add(static_cast<double>(bin.second));
    std::string bars;
    for (const auto& [value, count] : row.counts)
      bars += bar(canvas, x(value) - width / 2, width,
                  std::max(static_cast<double>(count) / counts.most() * (row_height - 4), 1.0));
    return bars;
  });
}

Chart line_chart(const std::vector<Series>& lines, const ChartAxis& x_axis,
                 const ChartAxis& y_axis) {
  constexpr int left = 60;
  constexpr int top = 34;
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
  const Canvas file{plot_width, plot_height};
  Chart chart{"",
              words("8", 16, "start", y_axis.name) + moved(left, top, plot(file, lines, x, y)) +
                  moved(left, top + plot_height + 4, axis_below(file, x, x_axis.name)),
              left + plot_width + 30, top + plot_height + axis_height + 8};
  std::string legend;
  for (const Series& line : lines) {
    if (lines.size() == 1 && !line.joined) break;
    const auto sample = [&](const Canvas& canvas) {
      return coloured(line.style,
                      polyline(line, "0,5 40,5") +
                          (line.style >= dashes.size() ? marker(canvas, line, 50, 50) : ""));
    };
    legend += fmt::format(R"(<span><svg width="40" height="10">{}</svg> {}</span>)", sample({}),
                          escape_markup(line.label));
    chart.svg += moved(left, chart.height, sample({40, 10}) + words("48", 9, "start", line.label));
    chart.width = std::max(chart.width, left + 40 + room_for({line.label}));
    chart.height += 18;
  }
  chart.html = fmt::format(
      R"(<div class="lines" role="group" aria-label="{0}"><div class="axis-name">{0}</div><svg height="{1}">{2}</svg>{3}</div><div class="legend">{4}</div>)",
      escape_markup(y_axis.name), plot_height, plot({}, lines, x, y),
      axis_below({}, x, x_axis.name), legend);
  return chart;
}

}  // namespace e2lab
