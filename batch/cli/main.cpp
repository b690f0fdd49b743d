#include <csignal>

#include "batch/cli/console.hpp"
#include "batch/cli/program.hpp"
#include "src/util/error.hpp"

int main(int count, char** words) {
  std::signal(SIGXFSZ, SIG_IGN);  // a file-size limit is then an error to report, like a full disk
  e2lab::fill_closed_streams();
  try {
    const int status = e2lab::run_program({words + 1, words + count});
    e2lab::flush_output();
    return status;
  } catch (const e2lab::InputError& error) {
    e2lab::complain(error.what());
    return 2;
  } catch (const e2lab::Interrupted&) {
    e2lab::complain("stopped");
    return e2lab::stopped_status();
  } catch (const std::bad_alloc&) {
    e2lab::complain("out of memory; raise this job's limit, or lower --memory or the width");
  } catch (const std::exception& error) {
    e2lab::complain(error.what());
  }
  return 1;
}
