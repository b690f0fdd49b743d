#pragma once

#include <functional>

#include "batch/store/reader.hpp"

namespace e2lab {

/// runs, events, curves, best, rings.
const std::vector<std::string>& export_tables();

/// Streams one of `export_tables`, a line at a time, as CSV or else as JSON.
void export_table(StoreReader& reader, std::string_view table, bool csv,
                  const std::function<void(const std::string&)>& print);

}  // namespace e2lab
