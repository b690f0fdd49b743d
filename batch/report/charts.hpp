#pragma once

#include <map>
#include <string>
#include <vector>

#include "batch/report/scale.hpp"

// On the page only the marks stretch: the text keeps its size, and a long label wraps. There
// data/report.css overrides the colours, which the marks carry themselves for a file of their own.

namespace e2lab {

enum class Tone : std::uint8_t { plain, good, bad, muted };

struct RangeRow {
  std::string label;
  double low;  ///< with `high`, NaN for a dot alone
  double dot;
  double high;
  Tone tone = Tone::plain;
};

struct BarRow {
  std::string label;
  double value;
};

struct HistogramRow {
  std::string label;
  std::map<int, std::uint64_t> counts;
};

struct Series {
  std::string label;
  std::vector<std::pair<double, double>> points;
  std::vector<Interval> intervals;  ///< for each point, if it has error bars
  bool joined = true;
  std::size_t style = 0;  ///< its colour, dashes and marker
  /// The point to ring, with these words beside it, if any.
  std::size_t best = 0;
  std::string best_label;
};

struct ChartAxis {
  std::string name;
  Scaling scaling = Scaling::tight;
  double floor = -INFINITY;  ///< what is lower may be cut off
};

struct HeatMap {
  std::string down;
  std::string across;
  std::vector<std::string> rows;
  std::vector<std::string> columns;
  std::vector<std::vector<double>> values;
};

inline constexpr std::size_t max_series = 10;

Chart range_chart(const std::vector<RangeRow>& rows, const std::string& axis, Scaling scaling);
Chart bar_chart(const std::vector<BarRow>& rows, const std::string& axis);
Chart histogram_chart(const std::vector<HistogramRow>& rows, const std::string& axis);
Chart line_chart(const std::vector<Series>& lines, const ChartAxis& x_axis,
                 const ChartAxis& y_axis);
Chart heat_map(const HeatMap& map);

}  // namespace e2lab
