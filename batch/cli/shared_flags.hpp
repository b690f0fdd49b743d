#pragma once

#include "batch/cli/command.hpp"
#include "batch/plan/study.hpp"
#include "batch/run/job.hpp"
#include "src/formats/document.hpp"

// The flags that several commands take, and what each group of them means.

namespace e2lab {

using Flags = std::vector<Flag>;
Flags joined(std::initializer_list<Flags> groups);

Flag json_flag();
Flag quiet_flag();
Flag force_flag();
Flag output_flag(std::string help);
Flag rules_flag();
Flag set_flag();
Flag puzzle_flag(std::string help = "A built-in puzzle or a file (default: official)");
std::vector<std::string> builtin_variant_names();

Flags machine_flags();
Machine machine_of(const Arguments& arguments);

Flags budget_flags();
Budget budget_of(const Arguments& arguments);

Flags reading_flags();
ReadOptions read_options_of(const Arguments& arguments);

std::vector<Setting> settings_of(const Arguments& arguments);
/// With settings that change anything, a child named after them.
Variant with_settings(const Variant& variant, const std::vector<Setting>& settings);

/// The items of a flag that takes a comma-separated list.
std::vector<Mention> mentions_of(const Arguments& arguments, const std::string& name);
/// Applies --puzzle, --puzzles, --seed, --seeds and --rules.
void apply_axes(const Arguments& arguments, Study& study);

}  // namespace e2lab
