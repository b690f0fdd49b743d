#pragma once

#include "batch/plan/toml_value.hpp"
#include "batch/plan/variant.hpp"

namespace e2lab {

/// The keys `iterations`, `seconds`, `target` and `stall` of a table.
Budget read_budget(const TomlValue& table);

/// A path in `file`, taken from that file's folder. Links and absolute paths stay as they are.
std::string path_beside(const std::string& file, const std::string& path);

/// The variants that `[[variant]]` tables define, in their order, with sweeps spelled out. A
/// parent is one of `known` or of the tables.
std::vector<Variant> read_variants(const std::vector<TomlValue>& tables,
                                   const std::vector<Variant>& known, const std::string& file);

}  // namespace e2lab
