#include "batch/cli/console.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <system_error>

#include "src/util/error.hpp"

namespace e2lab {
namespace {

Stop signal_stop;
std::atomic<int> stop_signal = 0;

void note_signal(int signal) {
  stop_signal = signal;
  signal_stop.request();
}

[[noreturn]] void fail_to_print() {
  throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
}

}  // namespace

void fill_closed_streams() {
  // Each is opened the wrong way round, so that using it still fails.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) fail_to_print();
}

void print_line(std::string_view line) {
  print(line);
  print("\n");
}

void flush_output() {
  if (std::fflush(stdout) != 0) fail_to_print();
}

bool output_is_terminal() { return isatty(STDOUT_FILENO) != 0; }

void tell(std::string_view line) { std::fputs(fmt::format("{}\n", line).c_str(), stderr); }
void warn(const std::string& text) { tell("e2lab: warning: " + text); }
void complain(const char* text) noexcept { std::fprintf(stderr, "e2lab: %s\n", text); }

const Stop& catch_stop_signals() {
  std::signal(SIGINT, note_signal);
  std::signal(SIGTERM, note_signal);
  return signal_stop;
}

void release_stop_signals() {
  std::signal(SIGINT, SIG_DFL);
  std::signal(SIGTERM, SIG_DFL);
}

int stopped_status() { return 128 + stop_signal; }

}  // namespace e2lab
