#include "batch/report/charts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "batch/report/page.hpp"
#include "batch/report/statistics.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

constexpr double chart_width = 830;
constexpr double label_width = 230;
constexpr double row_height = 24;
constexpr double axis_height = 42;

/// Maps the values that a `Moments` has seen onto a stretch of the picture.
class Scale {
 public:
  Scale(const Moments& seen, double from, double to, bool logarithmic = false)
      : logarithmic_(logarithmic), from_(from), to_(to) {
    const double least = warped(seen.least());
    const double most = warped(seen.most());
    const double rough = std::max((most - least) / 7, 0.5);
    const double power = std::pow(10, std::floor(std::log10(rough)));
    for (const double multiple : {10, 5, 2, 1}) {
      if (multiple * power >= rough) step_ = std::max(multiple * power, 1.0);
    }
    if (logarithmic) step_ = std::ceil((most - least + 1) / 10);
    low_ = std::floor(least / step_) * step_;
    high_ = std::max(std::ceil(most / step_) * step_, low_ + step_);
  }

  double operator()(double value) const {
    return from_ + (warped(value) - low_) / (high_ - low_) * (to_ - from_);
  }
  [[nodiscard]] std::vector<double> ticks() const {
    std::vector<double> values;
    for (int i = 0; low_ + i * step_ <= high_; ++i)
      values.push_back(logarithmic_ ? std::pow(10, low_ + i * step_) : low_ + i * step_);
    return values;
  }

 private:
  [[nodiscard]] double warped(double value) const {
    return logarithmic_ ? std::log10(value > 0 ? value : 1.0) : value;
  }

  bool logarithmic_;
  double from_;
  double to_;
  double step_ = 1;
  double low_ = 0;
  double high_ = 1;
};

std::string svg_text(double x, double y, std::string_view anchor, std::string_view words,
                     std::string_view kind = "") {
  // A long name keeps its end, where the members of a sweep differ.
  constexpr std::size_t longest = 34;
  std::size_t cut = kind.empty() && words.size() > longest ? words.size() - longest : 0;
  while (cut > 0 && (static_cast<unsigned char>(words[cut]) & 0xC0U) == 0x80U) --cut;
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" class="{}">{}{}</text>)", x,
                     y + 4, anchor, kind, cut > 0 ? "…" : "", escape_markup(words.substr(cut)));
}

std::string svg_rule(double x1, double y1, double x2, double y2, std::string_view kind) {
  return fmt::format(R"(<path d="M{:.1f} {:.1f}L{:.1f} {:.1f}" class="{}"/>)", x1, y1, x2, y2,
                     kind);
}

std::string svg_box(double x, double y, double width, double height, int colour = 0) {
  return fmt::format(
      R"svg(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="var(--c{})"/>)svg", x,
      y, width, height, colour);
}

std::string svg_chart(const Scale& x, double height, const std::string& axis,
                      const std::string& marks) {
  std::string svg =
      fmt::format(R"(<svg class="chart" role="img" aria-label="{}" viewBox="0 0 {} {}">)",
                  escape_markup(axis), chart_width, height + axis_height);
  const std::vector<double> ticks = x.ticks();
  for (const double tick : ticks) {
    svg += svg_rule(x(tick), 0, x(tick), height, tick == 0 ? "zero" : "grid") +
           svg_text(x(tick), height + 10, "middle", compact(tick), "tick");
  }
  return svg +
         svg_text((x(ticks.front()) + x(ticks.back())) / 2, height + 30, "middle", axis, "tick") +
         marks + "</svg>";
}

/// A chart with a labelled row for each item; `draw` gets the item, the scale and the row's middle.
template <class Row, class Draw>
std::string row_chart(const std::vector<Row>& rows, const Moments& seen, bool logarithmic,
                      const std::string& axis, const Draw& draw) {
  const Scale x(seen, label_width + 15, chart_width - 45, logarithmic);
  std::string marks;
  double top = 0;
  for (const Row& row : rows) {
    marks += svg_text(label_width, top + row_height / 2, "end", row.label) +
             draw(row, x, top + row_height / 2);
    top += row_height;
  }
  return svg_chart(x, top, axis, marks);
}

}  // namespace

std::string range_chart(const std::vector<RangeRow>& rows, const std::string& axis,
                        bool logarithmic) {
  Moments seen;
  if (!logarithmic) seen.add(0);
  for (const RangeRow& row : rows) {
    for (const double value : {row.low, row.dot, row.high}) seen.add(value);
  }
  return row_chart(
      rows, seen, logarithmic, axis, [](const RangeRow& row, const Scale& x, double y) {
        const int colour = static_cast<int>(row.tone);
        return (std::isnan(row.low)
                    ? ""
                    : svg_box(x(row.low), y - 1, x(row.high) - x(row.low), 2, colour)) +
               fmt::format(R"svg(<circle cx="{:.1f}" cy="{:.1f}" r="3.5" fill="var(--c{})"/>)svg",
                           x(row.dot), y, colour);
      });
}

std::string bar_chart(const std::vector<BarRow>& rows, const std::string& axis) {
  Moments seen;
  seen.add(0);
  for (const BarRow& row : rows) seen.add(row.value);
  return row_chart(rows, seen, false, axis, [](const BarRow& row, const Scale& x, double y) {
    return svg_box(x(0), y - 7, x(row.value) - x(0), 14) +
           svg_text(x(row.value) + 4, y, "start", compact(row.value));
  });
}

std::string histogram_chart(const std::vector<HistogramRow>& rows, const std::string& axis) {
  Moments seen;
  for (const HistogramRow& row : rows) {
    seen.add(row.counts.begin()->first - 0.5);
    seen.add(row.counts.rbegin()->first + 0.5);
  }
  return row_chart(rows, seen, false, axis, [](const HistogramRow& row, const Scale& x, double y) {
    const auto tallest =
        static_cast<double>(std::ranges::max_element(row.counts, {}, [](const auto& bin) {
                              return bin.second;
                            })->second);
    const double width = std::clamp((x(1) - x(0)) * 0.85, 1.0, 24.0);
    std::string bars;
    for (const auto& [value, count] : row.counts) {
      const double height = std::max(static_cast<double>(count) / tallest * (row_height - 5), 1.0);
      bars += svg_box(x(value) - width / 2, y + row_height / 2 - 2 - height, width, height);
    }
    return bars;
  });
}

std::string line_chart(const std::vector<Series>& lines, const std::string& x_axis,
                       const std::string& y_axis, bool logarithmic_x) {
  constexpr double height = 260;
  constexpr double left = 45;
  constexpr double right = chart_width - label_width - 40;
  Moments xs;
  Moments ys;
  for (const Series& line : lines) {
    for (const auto& [x_value, y_value] : line.points) {
      xs.add(x_value);
      ys.add(y_value);
    }
  }
  const Scale x(xs, left, right, logarithmic_x);
  const Scale y(ys, height, 24);
  std::string marks = svg_text(left + 6, 8, "start", y_axis, "tick");
  for (const double tick : y.ticks())
    marks += svg_rule(left, y(tick), right, y(tick), "grid") +
             svg_text(left - 6, y(tick), "end", fixed(tick, 0), "tick");
  int colour = 0;
  for (const Series& line : lines) {
    marks += fmt::format(
        R"svg(<polyline fill="none" stroke-width="2" stroke-linecap="round" stroke="var(--c{})" points=")svg",
        colour);
    for (const auto& [x_value, y_value] : line.points)
      marks += fmt::format("{:.1f},{:.1f} ", x(x_value), y(y_value));
    const double legend_y = 30 + colour * 20;
    marks += "\"/>" + svg_box(right + 14, legend_y - 2, 14, 4, colour++) +
             svg_text(right + 34, legend_y, "start", line.label);
  }
  return svg_chart(x, height, x_axis, marks);
}

}  // namespace e2lab
