#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

// The command line is declared as data: the parser, the help and the completion all follow it.

namespace e2lab {

struct Flag {
  /// "--seed", or "-o,--output". A name without dashes is a positional argument.
  std::string names;
  std::string value;  ///< what the help calls its value; empty for a switch
  std::string help;
  std::vector<std::string> choices;  ///< the only values allowed, if there are any
  std::vector<std::string> hints;    ///< values that completion offers
  bool required = false;
  bool repeats = false;

  [[nodiscard]] std::string name() const { return names.substr(names.find(',') + 1); }
};

/// What the user gave, by flag name. A getter refuses a value that is not of its kind.
class Arguments {
 public:
  [[nodiscard]] bool has(const std::string& name) const { return !all(name).empty(); }
  [[nodiscard]] const std::vector<std::string>& all(const std::string& name) const;
  [[nodiscard]] std::string text(const std::string& name, const std::string& fallback = "") const;
  /// Takes 1000000, 1_000_000 and 1e6.
  [[nodiscard]] std::int64_t whole(const std::string& name, std::int64_t least, std::int64_t most,
                                   std::int64_t fallback = 0) const;
  [[nodiscard]] int small(const std::string& name, int least, int most, int fallback = 0) const {
    return static_cast<int>(whole(name, least, most, fallback));
  }
  /// 0 if it is not given.
  [[nodiscard]] double real(const std::string& name, double least, double most) const;
  /// Refuses the two together.
  void exclude(const std::string& one, const std::string& other) const;

  std::map<std::string, std::vector<std::string>> values;
  std::string command_line;
};

struct Command {
  std::string name;
  std::string about;
  std::string example;
  std::vector<Flag> flags;
  int (*run)(const Arguments&);  ///< returns the exit status
};

Command run_command();
Command grid_command();
Command cas_command();
Command solve_command();
Command verify_command();
Command show_command();
Command convert_command();
Command generate_command();
Command variants_command();
Command report_command();
Command export_command();
Command merge_command();
Command replay_command();
Command completion_command();

const std::vector<Command>& all_commands();

}  // namespace e2lab
