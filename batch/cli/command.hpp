#pragma once

#include <memory>
#include <string>

#include "batch/cli/flags.hpp"

namespace e2lab {

/// A command's constructor takes `Flags&`, and binds its members to them.
class Command {
 public:
  virtual ~Command() = default;
  /// Returns the exit status.
  virtual int run() = 0;

  /// What was typed, quoted for a shell.
  std::string command_line;
};

struct CommandInfo {
  std::string name;
  std::string about;
  std::string example;
  std::unique_ptr<Command> (*declare)(Flags&);
};

template <class Own>
std::unique_ptr<Command> declare(Flags& flags) {
  return std::make_unique<Own>(flags);
}

// One file of commands/ each.
CommandInfo run_command();
CommandInfo grid_command();
CommandInfo cas_command();
CommandInfo solve_command();
CommandInfo hunt_command();
CommandInfo exact_command();
CommandInfo polish_command();
CommandInfo bench_command();
CommandInfo verify_command();
CommandInfo show_command();
CommandInfo convert_command();
CommandInfo generate_command();
CommandInfo variants_command();
CommandInfo report_command();
CommandInfo export_command();
CommandInfo merge_command();
CommandInfo replay_command();

}  // namespace e2lab
