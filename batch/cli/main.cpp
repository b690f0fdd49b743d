#include <CLI/CLI.hpp>
#include <csignal>

#include "batch/cli/command.hpp"
#include "batch/cli/console.hpp"
#include "src/run/run.hpp"
#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

/// A command line that a shell would split into the same words.
std::string quoted_command(const std::vector<std::string>& words) {
  std::string line = "e2lab";
  for (const std::string& word : words) {
    const bool plain = !word.empty() && std::ranges::all_of(word, [](unsigned char letter) {
      return std::isalnum(letter) != 0 ||
             std::string_view("-_./,=:+").find(static_cast<char>(letter)) != std::string_view::npos;
    });
    line += plain ? " " : " '";
    for (const char letter : word)
      line += letter == '\'' ? std::string(R"('\'')") : std::string(1, letter);
    line += plain ? "" : "'";
  }
  return line;
}

void declare(CLI::App& app, const Command& command) {
  CLI::App* sub =
      app.add_subcommand(command.name, command.about)->footer("Example: " + command.example);
  for (const Flag& flag : command.flags) {
    if (flag.value.empty()) {
      sub->add_flag(flag.names)->description(flag.help)->disable_flag_override();
      continue;
    }
    CLI::Option* option =
        sub->add_option(flag.names)->description(flag.help)->required(flag.required);
    option->type_name(flag.choices.empty() ? flag.value : join(flag.choices, "|"));
    if (flag.repeats) option->take_all();
    if (flag.repeats && !flag.names.starts_with('-')) option->expected(1, -1)->allow_extra_args();
  }
}

int dispatch(const std::vector<std::string>& words) {
  CLI::App app("e2lab: fast, seeded, repeatable experiments on Eternity II", "e2lab");
  app.set_version_flag(
      "--version", fmt::format("e2lab {} (engine signature {})", E2LAB_VERSION, engine_signature));
  app.footer(
      "Begin with `e2lab solve --seconds 5` or `e2lab grid -o study.h5`. Each command has its own "
      "--help.");
  app.require_subcommand(1);
  app.get_formatter()->column_width(32);
  std::vector<std::string> names;
  for (const Command& command : all_commands()) {
    declare(app, command);
    names.push_back(command.name);
  }
  if (!words.empty() && !words[0].starts_with('-') && std::ranges::count(names, words[0]) == 0)
    refuse_choice("command", words[0], names);
  try {
    app.parse(std::vector<std::string>(words.rbegin(), words.rend()));
  } catch (const CLI::Success& help) {
    return app.exit(help);
  } catch (const CLI::ParseError& error) {
    const bool in_command = !app.get_subcommands().empty();
    refuse(
        "{}\n\n{}", error.what(),
        in_command ? fmt::format("`e2lab {} --help` lists its arguments.", words[0]) : app.help());
  }

  const CLI::App* sub = app.get_subcommands().front();
  const Command& command = *std::ranges::find(all_commands(), sub->get_name(), &Command::name);
  Arguments arguments{.command_line = quoted_command(words)};
  for (const Flag& flag : command.flags) {
    const std::vector<std::string>& given = arguments.values[flag.name()] =
        sub->get_option(flag.name())->results();
    if (given.size() > 1 && !flag.repeats && !flag.value.empty())
      refuse("{} is given more than once", flag.name());
    for (const std::string& value : given) {
      if (value.empty()) refuse("{} is given an empty value", flag.name());
      if (!flag.choices.empty() && std::ranges::count(flag.choices, value) == 0)
        refuse_choice(flag.name(), value, flag.choices);
    }
  }
  const int status = command.run(arguments);
  flush_output();
  return status;
}

}  // namespace
}  // namespace e2lab

int main(int count, char** words) {
  std::signal(SIGXFSZ, SIG_IGN);  // a file-size limit is then an error to report, like a full disk
  try {
    return e2lab::dispatch({words + 1, words + count});
  } catch (const e2lab::InputError& error) {
    e2lab::complain(error.what());
    return 2;
  } catch (const e2lab::Interrupted&) {
    e2lab::complain("stopped");
    return e2lab::stopped_status();
  } catch (const std::bad_alloc&) {
    e2lab::complain("out of memory; lower --threads, --memory or the width");
  } catch (const std::exception& error) {
    e2lab::complain(error.what());
  }
  return 1;
}
