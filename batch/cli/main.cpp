#include <CLI/CLI.hpp>

#include <algorithm>
#include <csignal>

#include "batch/cli/command.hpp"
#include "batch/cli/console.hpp"
#include "batch/host/host.hpp"
#include "src/engine/engine.hpp"
#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

/// The help lists the commands that search first, and then the others by name.
constexpr std::array<std::string_view, 7> first_commands = {"run",  "grid",  "cas",   "solve",
                                                            "hunt", "exact", "polish"};

const char* lack_of_memory = "out of memory; raise this job's limit, or give it less input at once";

/// The branch of a shell's `case` that lists the words to offer in one command.
std::string completion_case(const CLI::App& command, Offers& offers) {
  std::string after_flags;
  Words flags;
  Words positional;
  for (const CLI::Option* option : command.get_options()) {
    if (option->get_positional()) {
      positional = offers[option];
      continue;
    }
    Words spellings = {option->get_name()};
    flags.push_back(spellings.front());
    for (const std::string& letter : option->get_snames()) spellings.push_back('-' + letter);
    if (option->get_expected_min() > 0)
      after_flags +=
          fmt::format("      {}) words='{}' ;;\n", join(spellings, "|"), join(offers[option], " "));
  }
  return fmt::format(
      "    {}) case $previous in\n{}      *) [[ $current == -* ]] && words='{}' || words='{}' ;;\n "
      "   esac ;;\n",
      command.get_name(), after_flags, join(flags, " "), join(positional, " "));
}

std::string completion_script(const CLI::App& app, Offers& offers, const std::string& shell) {
  std::string cases;
  Words names;
  for (const CLI::App* command : app.get_subcommands({})) {
    cases += completion_case(*command, offers);
    names.push_back(command->get_name());
  }
  return fmt::format(R"sh({}_e2lab() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD-1]}} words=
  case ${{COMP_WORDS[1]}} in
{}  esac
  ((COMP_CWORD == 1)) && words='{} --help --version'
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}}
complete -o default -F _e2lab e2lab
)sh",
                     shell == "zsh" ? "autoload -U +X bashcompinit && bashcompinit\n" : "", cases,
                     join(names, " "));
}

int run_program(const Words& words) {
  CLI::App app("e2lab: fast, seeded, repeatable experiments on Eternity II", "e2lab");
  app.set_version_flag("--version", [] {
    return fmt::format("e2lab {} (engine signature {})", E2LAB_VERSION, engine_signature());
  });
  app.require_subcommand(1);
  app.get_formatter()->column_width(32);
  Offers offers;
  Words names;
  const auto add = [&](const std::string& name, const std::string& about,
                       const std::string& example) {
    names.push_back(name);
    return Flags(*app.add_subcommand(name, about)->footer("Example: " + example), offers);
  };
  std::map<std::string, std::unique_ptr<Command>> commands;
  std::ranges::sort(all_commands(), {}, [](const CommandInfo& info) {
    return std::pair(std::ranges::find(first_commands, info.name), info.name);
  });
  for (const CommandInfo& info : all_commands()) {
    Flags flags = add(info.name, info.about, info.example);
    commands[info.name] = info.declare(flags);
  }
  std::string shell;
  add("completion", "Print the script for shell completion", "source <(e2lab completion bash)")
      .choice("SHELL", {"bash", "zsh"}, shell, "Default bash");
  app.footer(
      "Begin with `e2lab solve --seconds 5` or `e2lab grid -o study.h5`. Each command has its own "
      "--help.");

  if (!words.empty() && !words[0].starts_with('-') && std::ranges::count(names, words[0]) == 0)
    refuse_choice("command", words[0], names);
  try {
    Words backward;
    std::transform(words.rbegin(), words.rend(), std::back_inserter(backward), as_literal_word);
    app.parse(backward);
  } catch (const CLI::Success& help) {
    return app.exit(help);
  } catch (const CLI::ParseError& error) {
    const bool in_command = !app.get_subcommands().empty();
    refuse(
        "{}\n\n{}", error.what(),
        in_command ? fmt::format("`e2lab {} --help` lists its arguments.", words[0]) : app.help());
  }

  const auto chosen = commands.find(app.get_subcommands().front()->get_name());
  if (chosen == commands.end()) {
    print(completion_script(app, offers, shell));
    return 0;
  }
  chosen->second->command_line = shell_command(words);
  if (app.get_subcommands().front()->get_option_no_throw("--memory") != nullptr)
    lack_of_memory = "out of memory; raise this job's limit, or lower --memory or the width";
  return chosen->second->run();
}

}  // namespace
}  // namespace e2lab

int main(int count, char** words) {
  std::signal(SIGXFSZ, SIG_IGN);  // a file-size limit is then an error to report, like a full disk
  e2lab::fill_closed_streams();
  e2lab::keep_libraries_on_one_thread();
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
    e2lab::complain(e2lab::lack_of_memory);
  } catch (const std::exception& error) {
    e2lab::complain(error.what());
  }
  return 1;
}
