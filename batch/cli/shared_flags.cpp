#include "batch/cli/shared_flags.hpp"

#include <memory>
#include <set>

#include "batch/cli/console.hpp"
#include "batch/run/host.hpp"
#include "src/formats/piece_list.hpp"
#include "src/puzzle/builtin.hpp"
#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {

Flags joined(std::initializer_list<Flags> groups) {
  Flags flags;
  for (const Flags& group : groups) flags.insert(flags.end(), group.begin(), group.end());
  return flags;
}

Flag json_flag() { return {"--json", "", "Print JSON, one object a line"}; }
Flag quiet_flag() { return {"-q,--quiet", "", "Show no progress and no closing report"}; }
Flag force_flag() { return {"--force", "", "Replace an output file that exists"}; }
Flag output_flag(std::string help) { return {"-o,--output", "FILE", std::move(help)}; }
Flag rules_flag() {
  return {"--rules",
          "legal|study",
          "legal (the default) keeps the rim grey; study is the published study's",
          {},
          {"legal", "study"}};
}
Flag set_flag() {
  return {.names = "--set",
          .value = "KEY=VALUE",
          .help = "Change an operator or a parameter; `variants --operators` lists them",
          .repeats = true};
}
Flag puzzle_flag(std::string help) {
  return {"--puzzle", "NAME|FILE", std::move(help), {}, builtin_puzzle_names()};
}

std::vector<std::string> builtin_variant_names() {
  std::vector<std::string> names;
  for (const Variant& variant : builtin_variants()) names.push_back(variant.name);
  return names;
}

Flags machine_flags() {
  return {
      {"--threads", "N", "Default: every core that the affinity mask and Slurm allow"},
      {"--isa",
       "NAME",
       "auto (the default), scalar, sse4, avx2, avx512 or neon; boards are the same",
       {},
       {"auto", "scalar", "sse4", "avx2", "avx512", "neon"}},
      {"--memory", "MB",
       fmt::format("The most that one beam may take (default {})", default_beam_memory >> 20U)}};
}

Machine machine_of(const Arguments& arguments) {
  return {
      &kernels_named(arguments.text("--isa", "auto")),
      arguments.small("--threads", 1, 4096, default_threads()),
      static_cast<std::size_t>(arguments.whole("--memory", 16, 1 << 24, default_beam_memory >> 20U))
          << 20U};
}

Flags budget_flags() {
  return {{"--iterations", "N", "The budget of a run, in iterations of the repair loop"},
          {"--seconds", "S", "The budget of a run, in seconds"},
          {"--target", "SCORE", "Stop a run at this score"},
          {"--stall", "N", "Stop a run after N iterations without a new best"}};
}

Budget budget_of(const Arguments& arguments) {
  arguments.exclude("--iterations", "--seconds");
  return {static_cast<std::uint64_t>(arguments.whole("--iterations", 1, max_iterations)),
          arguments.real("--seconds", 1e-6, max_seconds),
          arguments.small("--target", 1, Grid{max_side, max_side}.max_score()),
          static_cast<std::uint64_t>(arguments.whole("--stall", 1, max_iterations))};
}

Flags reading_flags() {
  return {{"--sides", "ORDER", "A piece list's side order, if it cannot be told", side_orders},
          {"--grey", "N", "A piece list's number for grey, if it cannot be told"}};
}

ReadOptions read_options_of(const Arguments& arguments) {
  return {.sides = arguments.text("--sides"),
          .grey = arguments.small("--grey", 0, 65535, -1),
          .warn = [told = std::make_shared<std::set<std::string>>()](const std::string& text) {
            if (told->insert(text).second) warn(text);
          }};
}

std::vector<Setting> settings_of(const Arguments& arguments) {
  std::vector<Setting> settings;
  for (const std::string& text : arguments.all("--set")) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos) refuse("--set takes KEY=VALUE, not '{}'", excerpt(text));
    settings.emplace_back(trim(text.substr(0, equals)), trim(text.substr(equals + 1)));
  }
  return settings;
}

Variant with_settings(const Variant& variant, const std::vector<Setting>& settings) {
  const Variant child = at_place(fmt::format("variant '{}'", variant.name), [&] {
    return variant.child(variant.name + '/' + settings_suffix(settings), settings);
  });
  return child.recipe == variant.recipe ? variant : child;
}

std::vector<Mention> mentions_of(const Arguments& arguments, const std::string& name) {
  std::vector<Mention> mentions;
  if (!arguments.has(name)) return mentions;
  for (const std::string& item : split_list(arguments.text(name))) mentions.push_back({item, name});
  if (mentions.empty()) refuse("{} names nothing", name);
  return mentions;
}

void apply_axes(const Arguments& arguments, Study& study) {
  arguments.exclude("--puzzle", "--puzzles");
  arguments.exclude("--seed", "--seeds");
  if (arguments.has("--puzzle")) study.puzzles = {{arguments.text("--puzzle"), ""}};
  if (arguments.has("--puzzles")) study.puzzles = mentions_of(arguments, "--puzzles");
  if (arguments.has("--seed"))
    study.seeds = Seeds(std::to_string(arguments.whole("--seed", 0, INT64_MAX)));
  if (arguments.has("--seeds"))
    study.seeds = at_place("--seeds", [&] { return Seeds(arguments.text("--seeds")); });
  if (arguments.has("--rules")) study.rules.clear();
  for (const Mention& name : mentions_of(arguments, "--rules"))
    study.rules.push_back(rules_named(name.text));
}

}  // namespace e2lab
