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

inline std::vector<CommandInfo>& all_commands() {
  static std::vector<CommandInfo> commands;
  return commands;
}

/// Each file of commands/ calls this as the program starts.
template <class Own>
bool add_command(CommandInfo info) {
  info.declare = [](Flags& flags) -> std::unique_ptr<Command> {
    return std::make_unique<Own>(flags);
  };
  all_commands().push_back(std::move(info));
  return true;
}

}  // namespace e2lab
