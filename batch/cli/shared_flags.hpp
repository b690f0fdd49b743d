#pragma once

#include "batch/cli/flags.hpp"
#include "batch/plan/study.hpp"
#include "batch/record/run_filter.hpp"
#include "src/formats/document.hpp"
#include "src/search/machine.hpp"

// The flags that several commands take, and what each group of them means.

namespace e2lab {

Flag json_flag(Flags& flags, bool& json);

Flag instance_flag(Flags& flags, bool& with_instance);
Flag known_flag(Flags& flags, std::string& boards);
Flag force_flag(Flags& flags, bool& force);
Flag output_flag(Flags& flags, std::string& path, const std::string& help);
Flag puzzle_flag(Flags& flags, std::string& puzzle,
                 const std::string& help = "A built-in puzzle or a file (default: official)");
Flag results_flag(Flags& flags, Words& paths);
/// Also takes "max", "max-3" and "95%".
Flag target_flag(Flags& flags, Budget& budget, const std::string& help);
Flag shard_flag(Flags& flags, Shard& shard);
/// --iterations, --seconds, --target and --stall.
void budget_flags(Flags& flags, Budget& budget);

Words builtin_variant_names();
/// The items of a flag that takes a comma-separated list.
std::vector<Mention> mentions_in(const std::string& list, const std::string& flag);

class MachineFlags {
 public:
  void declare(Flags& flags);
  /// Whether `--isa all` was given, for a command that takes it. `machine` then has the widest.
  bool take_all_sets() {
    if (isa_ != "all") return false;
    isa_ = "auto";
    return true;
  }
  /// What was asked for, as far as the host allows. `timed` if searches have wall time.
  [[nodiscard]] Machine machine(bool timed = false) const;

 private:
  int threads_ = 0;
  std::string isa_ = "auto";
  std::uint64_t megabytes_ = 0;
};

/// Adds the `--memory` that a command needs to repeat a search of this machine.
void add_memory_flag(Words& words, const Machine& machine);

class ReadingFlags {
 public:
  void declare(Flags& flags);
  [[nodiscard]] ReadOptions options() const;
  /// As they would be typed.
  [[nodiscard]] Words words() const;

 private:
  std::string sides_;
  int grey_ = -1;
  Words columns_;
  std::string clues_;
};

/// --set.
class SettingFlags {
 public:
  void declare(Flags& flags, const std::string& value = "KEY=VALUE",
               const std::string& help =
                   "Change an operator or a parameter; `variants --operators` lists them") {
    flags.texts("--set", value, given_, help);
  }
  [[nodiscard]] std::vector<Setting> settings() const;

 private:
  Words given_;
};

/// With settings that change anything, a child named after them.
Variant with_settings(const Variant& variant, const std::vector<Setting>& settings);

/// Which puzzles, seeds and rules to run.
class SelectionFlags {
 public:
  enum class Takes : std::uint8_t { one, several };
  void declare(Flags& flags, Takes takes);
  void apply_to(Study& study) const;
  [[nodiscard]] bool names_a_puzzle() const { return !puzzle_.empty() || !puzzles_.empty(); }

 private:
  std::string puzzle_;
  std::string puzzles_;
  std::int64_t seed_ = -1;
  std::string seeds_;
  std::string rules_;
};

/// `--variants` and `--seeds`, for a command that reads stored runs.
class RunFilterFlags {
 public:
  void declare(Flags& flags);
  /// Refuses a name that is neither one of the `stored` variants' nor that of their sweep.
  [[nodiscard]] RunFilter filter(const std::vector<VariantEntry>& stored) const;

 private:
  std::string variants_;
  std::string seeds_;
};

}  // namespace e2lab
