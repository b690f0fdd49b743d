#pragma once

#include <string>

// Figures as a reader wants them. NaN is "-".

namespace e2lab {

std::string fixed(double value, int decimals, bool with_sign = false);
/// "950", "12.3k", "4.56M".
std::string compact(double value);
/// "3.2 ms", "41 s", "2.5 min", "3.0 h", "12 years".
std::string duration(double seconds);

}  // namespace e2lab
