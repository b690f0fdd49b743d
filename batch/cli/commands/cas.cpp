#include "src/start/cas.hpp"

#include <algorithm>

#include "batch/cli/batch_command.hpp"
#include "batch/cli/operator_help.hpp"
#include "src/formats/letters.hpp"
#include "src/util/error.hpp"

namespace e2lab {
namespace {

constexpr std::uint64_t baseline_iterations = 20'000'000;

std::string frame_lines(Plan& plan) {
  std::string lines;
  for (std::uint64_t index = 0; index < plan.space().size();
       index += plan.variants().size() * plan.space().rules.size()) {
    const RunSpace::Point point = plan.space().point(index);
    lines += letters_of(plan.puzzles()[point.puzzle].edges(plan.job(point).record.given)) + '\n';
  }
  return lines;
}

class CasCommand : public BatchCommand {
 public:
  explicit CasCommand(Flags& flags) {
    flags.text("--frames-to", "FILE", frames_to_,
               "Write the frames, one a line; without -o, do no more");
    force_flag(flags, force_);
    flags.whole("--width", "W", width_, 1, max_beam_width, "The beam's width (default 1024)");
    flags.choice("--shell", {"beam", "mip", "guided"}, shell_,
                 "How a ring is filled (default beam)");
    flags.whole("--baseline", "N", baseline_frames_, 0, max_frames,
                "Also run the baseline arm on the first N frames, by default for 20 M iterations");
    flags.text("--variants", "A,B", variants_, "More arms on the same frames, such as cas-refine")
        .offer(builtin_variant_names());
    declare_batch(flags);
    flags.explain(parameter_help(CasStart::info()));
  }

  int run() override {
    Study study{.known = builtin_variants(), .budget = {baseline_iterations}, .frames = 20};
    selection_.apply_to(study);
    apply_frames(study);
    study.variants = {main_arm()};
    if (baseline_frames_ > 0)
      study.variants.emplace_back(variant_named(study.known, "cas-baseline")).frame_limit =
          baseline_frames_;
    for (const Variant& arm : study.select(mentions_in(variants_, "--variants"))) {
      if (std::ranges::count(study.variants, arm.name, &Variant::name) == 0)
        study.variants.push_back(arm);
    }
    Plan plan(study, budget_, reading.options());
    if (baseline_frames_ > plan.space().frames)
      warn(fmt::format("--baseline {} is more than the {} frames; it runs on them all",
                       baseline_frames_, plan.space().frames));
    claim_output();
    if (!frames_to_.empty() && !dry_run_) {
      const std::string lines = frame_lines(plan);
      // The first of these frames are its own file, so that the command resumes, and can grow.
      TextOutput(frames_to_, force_, [&](std::string_view old) {
        return lines.starts_with(old);
      }).write(lines);
      if (output.empty()) return 0;
    }
    return carry_out(plan, Ending::whole_report);
  }

 private:
  /// Its rows are named after the shell, whatever the width; the file keeps the recipe.
  [[nodiscard]] Variant main_arm() const {
    Recipe recipe = variant_named(builtin_variants(), "cas").recipe;
    recipe.set("width", std::to_string(width_));
    recipe.set("shell", shell_);
    for (const auto& [key, value] : settings_.settings()) recipe.set(key, value);
    std::string name = "cas";
    if (const Choice& start = recipe[Axis::start];
        start.info == &CasStart::info() && start.word("shell") != "beam")
      name += '-' + start.word("shell");
    Variant arm = variant_named(builtin_variants(), name);
    if (arm.parent.empty() || arm.recipe != recipe) arm.change = recipe.text();
    arm.recipe = recipe;
    return arm;
  }

  std::string frames_to_;
  bool force_ = false;
  int width_ = 1024;
  std::string shell_ = "beam";
  int baseline_frames_ = 0;
};

const bool has_cas = add_command<CasCommand>({"cas", "Perfect frames, then a beam ring by ring",
                                              "e2lab cas --frames 200 --baseline 8 -o cas.h5"});

}  // namespace
}  // namespace e2lab
