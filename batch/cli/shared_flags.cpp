#include "batch/cli/shared_flags.hpp"

#include <memory>
#include <set>

#include "batch/cli/console.hpp"
#include "batch/host/host.hpp"
#include "src/formats/piece_set.hpp"
#include "src/puzzle/builtin.hpp"
#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {

Flag json_flag(Flags& flags, bool& json) {
  return flags.toggle("--json", json, "Print JSON, one object a line");
}
Flag instance_flag(Flags& flags, bool& with_instance) {
  return flags.toggle("--with-instance", with_instance,
                      "With --json, give each board as codes too, and its puzzle in full");
}
Flag known_flag(Flags& flags, std::string& boards) {
  return flags.text("--known", "FILE", boards,
                    "Also give the nearest of these boards, and the cells in which the two differ");
}
Flag force_flag(Flags& flags, bool& force) {
  return flags.toggle("--force", force, "Replace an output file that exists");
}
Flag output_flag(Flags& flags, std::string& path, const std::string& help) {
  return flags.text("-o,--output", "FILE", path, help);
}
Flag puzzle_flag(Flags& flags, std::string& puzzle, const std::string& help) {
  return flags.text("--puzzle", "NAME|FILE", puzzle, help).offer(builtin_puzzle_names());
}
Flag results_flag(Flags& flags, Words& paths) {
  return flags
      .texts("FILE", "FILE.h5", paths,
             "Results files, taken as one; a grid may still be writing them")
      .required();
}
Flag target_flag(Flags& flags, Budget& budget, const std::string& help) {
  return flags.parsed(
      "--target", "SCORE|max-N|P%", [&budget](const std::string& text) { budget.set_target(text); },
      help);
}

Flag shard_flag(Flags& flags, Shard& shard) {
  return flags.parsed(
      "--shard", "I/N", [&shard](const std::string& text) { shard = Shard::parse(text); },
      "Do only part I of N, with I from 0");
}

void budget_flags(Flags& flags, Budget& budget) {
  const Flag iterations = flags.whole("--iterations", "N", budget.iterations, 1, max_iterations,
                                      "The budget of a run, in iterations of the repair loop");
  flags
      .seconds("--seconds", budget.seconds, 1e-6, max_seconds,
               "The budget of a run, in processor time")
      .excludes(iterations);
  target_flag(flags, budget, "Stop a run at this score");
  flags.whole("--stall", "N", budget.stall, 1, max_iterations,
              "Stop a run after N iterations without a new best");
}

Words builtin_variant_names() { return names_of(builtin_variants()); }

std::vector<Mention> mentions_in(const std::string& list, const std::string& flag) {
  std::vector<Mention> mentions;
  if (list.empty()) return mentions;
  for (const std::string& item : split_list(list)) mentions.push_back({item, flag});
  return mentions;
}

void MachineFlags::declare(Flags& flags) {
  flags.whole("--threads", "N", threads_, 1, 4096,
              "Default: every core that the affinity mask, the control group and Slurm allow");
  flags
      .text("--isa", "NAME", isa_,
            "auto (the default), scalar, sse4, avx2, avx512 or neon; boards are the same")
      .offer({"auto", "scalar", "sse4", "avx2", "avx512", "neon"});
  flags.whole("--memory", "MB", megabytes_, 16, 1 << 24,
              fmt::format("The most that its searches may take together (default: {} for each; "
                          "a hunt's share that, or {} for each thread if that is more)",
                          default_search_memory >> 20U, hunt_memory_a_thread >> 20U));
}

Machine MachineFlags::machine(bool timed) const {
  const HostLimits limits = host_limits();
  const int wanted = threads_ > 0 ? threads_ : limits.cores;
  Machine machine{&kernels_named(isa_), wanted};
  if (megabytes_ > 0) machine.search_memory = machine.shared_memory = megabytes_ << 20U;
  if (!limits.from_slurm.empty())
    tell(fmt::format("keeping to {}; unset what is left over from another job",
                     listed(limits.from_slurm, 3)));
  spare_address_space(limits);
  fit_to_host(machine, limits);
  if (machine.threads < wanted)
    warn(fmt::format("the limit on memory leaves room for {} of the {} threads", machine.threads,
                     wanted));
  if (timed && machine.threads > limits.cores) {
    warn(fmt::format("{} threads share {} cores, so a search gets less than its seconds of work",
                     machine.threads, limits.cores));
  }
  return machine;
}

void add_memory_flag(Words& words, const Machine& machine) {
  if (machine.search_memory > default_search_memory)
    words.insert(words.end(), {"--memory", std::to_string(machine.search_memory >> 20U)});
}

void ReadingFlags::declare(Flags& flags) {
  flags.choice("--sides", side_orders, sides_, "A piece list's side order, if it cannot be told");
  flags.whole("--grey", "N", grey_, -1, 65535,
              "A piece list's number for grey, if it cannot be told");
  flags.texts("--columns", "ROLES", columns_,
              "A table's columns, if they cannot be told: such as piece,up,down,left,right or "
              "piece:1,row:0,column:0,turn:ccw, with - for one to skip");
  flags.text("--clues", "FILE", clues_, "Pin the pieces of this clue file, or partial board, too");
}

ReadOptions ReadingFlags::options() const {
  ReadOptions options{.sides = sides_, .grey = grey_};
  options.warn = [told = std::make_shared<std::set<std::string>>()](const std::string& text) {
    if (told->insert(text).second) warn(text);
  };
  for (const std::string& text : columns_) {
    const Columns columns = at_place("--columns", [&] { return Columns::parse(text); });
    (columns.place_pieces() ? options.placement_columns : options.piece_columns) = columns;
  }
  if (!clues_.empty()) options.clues = std::make_shared<Source>(read_argument(clues_));
  return options;
}

Words ReadingFlags::words() const {
  Words words;
  if (!sides_.empty()) words.insert(words.end(), {"--sides", sides_});
  if (grey_ >= 0) words.insert(words.end(), {"--grey", std::to_string(grey_)});
  for (const std::string& columns : columns_) words.insert(words.end(), {"--columns", columns});
  if (!clues_.empty()) words.insert(words.end(), {"--clues", clues_});
  return words;
}

std::vector<Setting> SettingFlags::settings() const {
  std::vector<Setting> settings;
  for (const std::string& text : given_) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos) refuse("--set takes KEY=VALUE, not '{}'", excerpt(text));
    settings.emplace_back(trim(text.substr(0, equals)), trim(text.substr(equals + 1)));
  }
  return settings;
}

Variant with_settings(const Variant& variant, const std::vector<Setting>& settings) {
  Variant child = at_place(fmt::format("variant '{}'", variant.name),
                           [&] { return variant.child(variant.name, settings); });
  child.sweep = variant.sweep;
  child.swept = variant.swept;
  child.name_after(settings);
  return child.change.empty() ? variant : child;
}

void SelectionFlags::declare(Flags& flags, Takes takes) {
  const bool several = takes == Takes::several;
  const Flag puzzle = several ? puzzle_flag(flags, puzzle_, "One puzzle: a built-in name or a file")
                              : puzzle_flag(flags, puzzle_);
  const Flag seed =
      flags.whole("--seed", "N", seed_, 0, INT64_MAX, several ? "One seed" : "Default 1");
  if (several) {
    flags.text("--puzzles", "A,B", puzzles_, "Several puzzles")
        .offer(builtin_puzzle_names())
        .excludes(puzzle);
    flags.text("--seeds", "1-10", seeds_, "Seeds and ranges of them, with commas").excludes(seed);
  }
  flags
      .text("--rules", "legal|study", rules_,
            "legal (the default) keeps the rim grey; study is the published study's")
      .offer({"legal", "study"});
}

void SelectionFlags::apply_to(Study& study) const {
  if (names_a_puzzle()) study.made_puzzles.clear();
  if (!puzzle_.empty()) study.puzzles = {{puzzle_, ""}};
  if (!puzzles_.empty()) study.puzzles = mentions_in(puzzles_, "--puzzles");
  if (seed_ >= 0) study.seeds = Seeds(std::to_string(seed_));
  if (!seeds_.empty()) study.seeds = at_place("--seeds", [&] { return Seeds(seeds_); });
  if (!rules_.empty()) study.rules.clear();
  for (const Mention& name : mentions_in(rules_, "--rules"))
    study.rules.push_back(rules_named(name.text));
}

void RunFilterFlags::declare(Flags& flags) {
  flags.text("--variants", "A,B", variants_, "Only these variants, or those of these sweeps");
  flags.text("--seeds", "1-10", seeds_, "Only these seeds");
}

RunFilter RunFilterFlags::filter(const std::vector<VariantEntry>& stored) const {
  RunFilter filter;
  if (!seeds_.empty()) filter.seeds = at_place("--seeds", [&] { return Seeds(seeds_); });
  const Words names = names_of(stored);
  for (const Mention& name : mentions_in(variants_, "--variants")) {
    const auto key =
        std::ranges::count(names, name.text) > 0 ? &VariantEntry::name : &VariantEntry::sweep;
    if (std::ranges::count(stored, name.text, key) == 0) refuse_choice("variant", name.text, names);
    for (const VariantEntry& variant : stored) {
      if (variant.*key == name.text) filter.variants.insert(variant.name);
    }
  }
  return filter;
}

}  // namespace e2lab
