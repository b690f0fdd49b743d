#pragma once

#include "batch/plan/toml_value.hpp"
#include "batch/plan/variant.hpp"

namespace e2lab {

// The parts of a study file.

/// The keys `iterations`, `seconds`, `target` and `stall` of a table.
Budget read_budget(const TomlValue& table);

/// A path in `file`, taken from that file's folder. Links and absolute paths stay as they are.
std::string path_beside(const std::string& file, const std::string& path);

/// The variants that `[[variant]]` tables define, in their order, with sweeps spelled out. A
/// parent is one of `known` or of the tables.
std::vector<Variant> read_variants(const std::vector<TomlValue>& tables,
                                   const std::vector<Variant>& known, const std::string& file);

Seeds seeds_in(const TomlValue& list);

/// The files that a pattern with `*`, `?` or `[` stands for, in order. Anything else, and the name
/// of a file that exists, comes back as it is.
std::vector<std::string> matching_files(const std::string& pattern);

/// The puzzles of a study's `generate` tables: each crosses its sizes, colours, pins and seeds.
std::vector<Puzzle> generated_puzzles(const TomlValue& tables);

}  // namespace e2lab
