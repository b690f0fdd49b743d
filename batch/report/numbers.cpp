#include "batch/report/page.hpp"

#include <cmath>

namespace e2lab {

std::string fixed(double value, int decimals, bool with_sign) {
  if (std::isnan(value)) return "-";
  return with_sign ? fmt::format("{:+.{}f}", value, decimals)
                   : fmt::format("{:.{}f}", value, decimals);
}

std::string compact(double value) {
  if (value > 0 && value < 0.0001) return "<0.0001";
  if (value > 0 && value < 10) return fmt::format("{:.2g}", value);
  if (!(value >= 999.5)) return fixed(value, 0);
  double scaled = value;
  for (const char* unit : {"k", "M", "G", "T"}) {
    scaled /= 1000;
    if (scaled < 999.5) return fmt::format("{:.3g}{}", scaled, unit);
  }
  return fmt::format("{:.1e}", value);
}

std::string duration(double seconds) {
  constexpr double day = 86400;
  if (std::isnan(seconds)) return "-";
  if (seconds < 0.9995) return fmt::format("{:.3g} ms", std::round(seconds * 1e5) / 100);
  if (seconds < 120) return fmt::format("{:.3g} s", seconds);
  if (seconds < 7200) return fmt::format("{:.1f} min", seconds / 60);
  if (seconds < 4 * day) return fmt::format("{:.1f} h", seconds / 3600);
  return seconds < 730 * day ? fmt::format("{:.0f} days", seconds / day)
                             : compact(seconds / day / 365.25) + " years";
}

}  // namespace e2lab
