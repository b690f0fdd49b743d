#pragma once

#include "batch/cli/flags.hpp"

namespace e2lab {

/// Parses the words after the program's name, runs the command, and returns its exit status.
int run_program(const Words& words);

}  // namespace e2lab
