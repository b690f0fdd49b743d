#pragma once

#include <string>
#include <string_view>

// Results go to standard output; progress, warnings and errors to standard error.

#include "src/util/stop.hpp"

namespace e2lab {

/// Occupies the number of a standard stream that is closed. Otherwise the next file to be opened
/// would get that number, and all that is printed.
void fill_closed_streams();

void print(std::string_view text);
void print_line(std::string_view line);
/// Throws if anything printed could not be written.
void flush_output();
bool output_is_terminal();

void tell(std::string_view line);
void warn(const std::string& text);
void complain(const char* text) noexcept;

/// From now on, Ctrl-C and SIGTERM request this stop and do not end the program.
const Stop& catch_stop_signals();
void release_stop_signals();
/// 128 plus the signal, as a shell reports it.
int stopped_status();

}  // namespace e2lab
