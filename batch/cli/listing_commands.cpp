#include "batch/cli/console.hpp"
#include "batch/cli/shared_flags.hpp"
#include "batch/report/report.hpp"
#include "batch/row_text.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

Table operator_table() {
  Table table{{"axis", "operator, with its defaults", "what it does"}};
  for (std::size_t axis = 0; axis < axis_names.size(); ++axis) {
    const auto& operators = operators_of(static_cast<Axis>(axis));
    for (const OperatorInfo* info : operators) {
      table.rows.push_back({std::string(axis_names[axis]),
                            parse_choice(info->name, "", operators).text(),
                            std::string(info->about)});
    }
  }
  return table;
}

int list_variants(const Arguments& arguments) {
  arguments.exclude("--json", "--operators");
  arguments.exclude("--json", "--markdown");
  std::vector<VariantEntry> entries;
  for (const Variant& variant : arguments.has("STUDY")
                                    ? read_study(study_source(arguments.text("STUDY"))).variants
                                    : builtin_variants())
    entries.push_back(variant.entry());
  if (arguments.has("--json")) {
    for (const VariantEntry& entry : entries) {
      print_line(RowText()
                     .add("name", entry.name)
                     .add("parent", entry.parent)
                     .add("change", entry.change)
                     .add("about", entry.about)
                     .add("family", entry.family)
                     .add("recipe", entry.recipe)
                     .line());
    }
    return 0;
  }
  const Page page = {arguments.has("--operators") ? operator_table() : lineage_table(entries)};
  print(arguments.has("--markdown") ? page_markdown(page) : page_text(page, false));
  return 0;
}

/// The branch of a `case` that lists the words to offer in one command.
std::string completion_case(const Command& command) {
  std::string after_flags;
  std::vector<std::string> words = {"--help"};
  std::vector<std::string> positional;
  for (const Flag& flag : command.flags) {
    const std::vector<std::string>& offered = flag.choices.empty() ? flag.hints : flag.choices;
    if (!flag.names.starts_with('-')) {
      positional = offered;
      continue;
    }
    words.push_back(flag.name());
    if (!flag.value.empty())
      after_flags += fmt::format("      {}) words='{}' ;;\n",
                                 flag.names.size() > flag.name().size()
                                     ? flag.names.substr(0, 2) + '|' + flag.name()
                                     : flag.name(),
                                 join(offered, " "));
  }
  return fmt::format(
      "    {}) case $previous in\n{}      *) [[ $current == -* ]] && words='{}' || words='{}' ;;\n "
      "   esac ;;\n",
      command.name, after_flags, join(words, " "), join(positional, " "));
}

int completion(const Arguments& arguments) {
  std::string cases;
  std::vector<std::string> names;
  for (const Command& command : all_commands()) {
    cases += completion_case(command);
    names.push_back(command.name);
  }
  if (arguments.text("SHELL") == "zsh") print_line("autoload -U +X bashcompinit && bashcompinit");
  print(fmt::format(R"sh(_e2lab() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD-1]}} words=
  case ${{COMP_WORDS[1]}} in
{}  esac
  ((COMP_CWORD == 1)) && words='{} --help --version'
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}}
complete -o default -F _e2lab e2lab
)sh",
                    cases, join(names, " ")));
  return 0;
}

}  // namespace

Command variants_command() {
  return {"variants",
          "The registry: what stacks on what",
          "e2lab variants --operators",
          {{"STUDY", "NAME|FILE", "List this study's variants", {}, builtin_study_names()},
           {"--operators", "", "List the operators and their parameters"},
           {"--markdown", "", "Print Markdown"},
           json_flag()},
          list_variants};
}

Command completion_command() {
  return {"completion",
          "Print the script for shell completion",
          "source <(e2lab completion bash)",
          {{"SHELL", "SHELL", "Default bash", {"bash", "zsh"}}},
          completion};
}

}  // namespace e2lab
