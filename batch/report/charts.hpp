#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

// Inline SVG, coloured by data/report.css. Labels are plain text.

namespace e2lab {

enum class Tone : std::uint8_t { plain = 0, good = 2, bad = 3, muted = 8 };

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
};

inline constexpr std::size_t max_series = 10;

/// A linear axis includes zero.
std::string range_chart(const std::vector<RangeRow>& rows, const std::string& axis,
                        bool logarithmic);
std::string bar_chart(const std::vector<BarRow>& rows, const std::string& axis);
std::string histogram_chart(const std::vector<HistogramRow>& rows, const std::string& axis);
std::string line_chart(const std::vector<Series>& lines, const std::string& x_axis,
                       const std::string& y_axis, bool logarithmic_x);

}  // namespace e2lab
