#pragma once

#include <atomic>
#include <string>
#include <string_view>

#include "src/search/clock.hpp"

// Results go to standard output; progress, warnings and errors to standard error.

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

/// From now on, Ctrl-C and SIGTERM set this flag and do not end the program.
const std::atomic<bool>& catch_stop_signals();
void release_stop_signals();
/// 128 plus the signal, as a shell reports it.
int stopped_status();

/// A bar with the time remaining on a terminal; elsewhere a plain line every few seconds.
class Progress {
 public:
  Progress(std::uint64_t total, bool quiet);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void advance(int score);
  [[nodiscard]] std::uint64_t done() const { return done_; }
  [[nodiscard]] double seconds() const { return clock_.seconds(); }

 private:
  void show();

  Clock clock_;
  std::uint64_t total_;
  bool quiet_;
  bool bar_;
  std::uint64_t done_ = 0;
  int best_ = 0;
  double shown_at_ = 0;
};

}  // namespace e2lab
