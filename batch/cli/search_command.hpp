#pragma once

#include "batch/cli/command.hpp"
#include "batch/cli/console.hpp"
#include "batch/cli/outputs.hpp"
#include "batch/cli/shared_flags.hpp"
#include "batch/run/pipeline.hpp"

namespace e2lab {

/// What the commands that search have in common.
class SearchCommand : public Command {
 public:
  std::string output;
  bool json = false;
  bool quiet = false;
  MachineFlags machine_flags;
  ReadingFlags reading;

 protected:
  /// Declares the flags of all of these but `output`.
  void declare_search(Flags& flags) {
    json_flag(flags, json);
    flags.toggle("-q,--quiet", quiet, "Show no progress and no closing report");
    machine_flags.declare(flags);
    reading.declare(flags);
  }

  /// Claims the results file, if there is one, so that no other output lands on it.
  void claim_output() {
    if (!output.empty() && !std::exchange(claimed_, true)) claim_results(output);
  }
  /// Where the rows go. From now on a signal stops the machine.
  Destination destination(Machine& machine) {
    claim_output();
    machine.stop = &catch_stop_signals();
    return {output, command_line, {warn, machine.stop}};
  }

 private:
  bool claimed_ = false;
};

}  // namespace e2lab
