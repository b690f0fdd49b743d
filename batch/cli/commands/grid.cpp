#include <algorithm>

#include "batch/cli/batch_command.hpp"

namespace e2lab {
namespace {

class GridCommand : public BatchCommand {
 public:
  explicit GridCommand(Flags& flags) {
    flags
        .text("STUDY", "NAME|FILE", study_,
              "A TOML file or a built-in study (default: repair-study)")
        .offer(builtin_study_names());
    flags.toggle("--print", print_, "Print the study file, to copy and change");
    flags.text("--variants", "A,B", variants_, "Run these, of the study's or the built-in variants")
        .offer(builtin_variant_names());
    flags.text("--variants-from", "FILE", variants_from_,
               "Run the variants of this second study file, which may build on the study's");
    declare_batch(flags);
  }

  int run() override {
    const Source source = study_source(study_);
    if (print_) {
      print(source.text);
      return 0;
    }
    Study study = read_study(source);
    if (!variants_from_.empty()) {
      Study second = read_study(read_file(variants_from_), study.known);
      study.known = std::move(second.known);
      study.variants = std::move(second.variants);
    }
    if (!variants_.empty()) study.variants = study.select(mentions_in(variants_, "--variants"));
    apply_settings(study.variants);
    selection_.apply_to(study);
    apply_frames(study);
    Plan plan(study, budget_, reading.options());
    return carry_out(plan, Ending::summary);
  }

 private:
  /// The same change to a child and to its parent leaves them child and parent.
  void apply_settings(std::vector<Variant>& variants) const {
    const std::vector<Variant> before = variants;
    for (Variant& variant : variants) variant = with_settings(variant, settings_.settings());
    for (std::size_t i = 0; i < variants.size(); ++i) {
      const auto parent = std::ranges::find(before, before[i].parent, &Variant::name);
      const bool is_parent = std::ranges::count(before, before[i].name, &Variant::parent) > 0;
      if (parent != before.end() || is_parent) variants[i].family = before[i].family;
      if (parent == before.end()) continue;
      variants[i].parent = variants[parent - before.begin()].name;
      variants[i].change = before[i].change;
    }
  }

  std::string study_ = "repair-study";
  std::string variants_from_;
  bool print_ = false;
};

const bool has_grid =
    add_command<GridCommand>({"grid", "Variants x puzzles x seeds, on every core, into HDF5",
                              "e2lab grid repair-study --seeds 1-10 -o study.h5"});

}  // namespace
}  // namespace e2lab
