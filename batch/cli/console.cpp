#include "batch/cli/console.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <system_error>

#include "batch/report/page.hpp"
#include "src/util/error.hpp"

namespace e2lab {
namespace {

std::atomic<bool> stop_flag = false;
std::atomic<int> stop_signal = 0;

void note_signal(int signal) {
  stop_signal = signal;
  stop_flag = true;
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

const std::atomic<bool>& catch_stop_signals() {
  std::signal(SIGINT, note_signal);
  std::signal(SIGTERM, note_signal);
  return stop_flag;
}

void release_stop_signals() {
  std::signal(SIGINT, SIG_DFL);
  std::signal(SIGTERM, SIG_DFL);
}

int stopped_status() { return 128 + stop_signal; }

Progress::Progress(std::uint64_t total, bool quiet)
    : total_(total), quiet_(quiet), bar_(!quiet && isatty(STDERR_FILENO) != 0) {
  if (bar_ && total > 0) show();
}

Progress::~Progress() {
  if (bar_) std::fputs("\r\x1b[K", stderr);
}

void Progress::advance(int score) {
  ++done_;
  best_ = std::max(best_, score);
  if (!quiet_ && clock_.seconds() - shown_at_ >= (bar_ ? 0.1 : 5)) show();
}

void Progress::show() {
  constexpr std::size_t bar_width = 24;
  shown_at_ = clock_.seconds();
  std::string line = fmt::format("{}/{} runs", done_, total_);
  if (done_ > 0)
    line += fmt::format(
        ", best {}, about {} left", best_,
        duration(shown_at_ * static_cast<double>(total_ - done_) / static_cast<double>(done_)));
  if (!bar_) return tell(line);
  std::fputs(fmt::format("\r[{:{}}] {}\x1b[K", std::string(bar_width * done_ / total_, '#'),
                         bar_width, line)
                 .c_str(),
             stderr);
}

}  // namespace e2lab
