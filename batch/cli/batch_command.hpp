#pragma once

#include "batch/cli/search_command.hpp"
#include "batch/plan/plan.hpp"

namespace e2lab {

/// What `grid` and `cas` share: a plan, carried out into a results file.
class BatchCommand : public SearchCommand {
 protected:
  /// Declares the flags that both take.
  void declare_batch(Flags& flags);
  void apply_frames(Study& study) const;
  /// How much of the report it prints at the end.
  enum class Ending : std::uint8_t { summary, whole_report };
  int carry_out(Plan& plan, Ending ending);

  std::string variants_;
  int frames_ = 0;
  std::string frames_from_;
  SelectionFlags selection_;
  SettingFlags settings_;
  Budget budget_;
  bool dry_run_ = false;

 private:
  void describe(Plan& plan, const Machine& machine) const;

  Shard shard_;
};

}  // namespace e2lab
