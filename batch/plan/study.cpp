#include "batch/plan/study.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "batch/plan/study_tables.hpp"
#include "src/puzzle/builtin.hpp"
#include "src/util/embedded.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

std::vector<Mention> mentions_in(const TomlValue& list) {
  std::vector<Mention> mentions;
  for (const TomlValue& item : list.items()) mentions.push_back({item.text(), item.place()});
  return mentions;
}

/// The file's own variants, after the known parents that they are compared with.
std::vector<Variant> with_parents(const std::vector<Variant>& own,
                                  const std::vector<Variant>& known) {
  std::vector<Variant> variants;
  for (const Variant& other : known) {
    if (std::ranges::count(own, other.name, &Variant::parent) > 0) variants.push_back(other);
  }
  variants.insert(variants.end(), own.begin(), own.end());
  return variants;
}

}  // namespace

std::vector<Variant> Study::select(const std::vector<Mention>& names) const {
  std::vector<Variant> selected;
  std::set<std::string> taken;
  for (const Mention& name : names) {
    const bool exact = std::ranges::count(known, name.text, &Variant::name) > 0;
    const auto meant = [&](const Variant& variant) {
      return exact ? variant.name == name.text : variant.name.starts_with(name.text + '/');
    };
    if (std::ranges::none_of(known, meant))
      at_place(name.place, [&] { return variant_named(known, name.text).name; });
    for (const Variant& variant : known) {
      if (meant(variant) && taken.insert(variant.name).second) selected.push_back(variant);
    }
  }
  return selected;
}

const std::vector<Variant>& builtin_variants() {
  static const std::vector<Variant> variants = [] {
    const Source source{"the built-in variants", std::string(embedded_text("variants.toml"))};
    const toml::table table = parse_toml(source);
    std::vector<Variant> read =
        read_variants(TomlValue(table.at("variant"), "variant").items(), {}, source.name);
    for (Variant& variant : read) variant.place.clear();
    return read;
  }();
  return variants;
}

std::vector<std::string> builtin_study_names() {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : embedded_files()) {
    if (file.path.starts_with("studies/")) names.push_back(std::filesystem::path(file.path).stem());
  }
  return names;
}

Source study_source(const std::string& name_or_path) {
  const std::vector<std::string> names = builtin_study_names();
  if (std::ranges::count(names, name_or_path) > 0)
    return {name_or_path, std::string(embedded_text("studies/" + name_or_path + ".toml"))};
  const bool name_like =
      name_or_path != "-" && name_or_path.find_first_of("./") == std::string::npos;
  if (std::error_code unusable; name_like && !std::filesystem::exists(name_or_path, unusable))
    refuse_choice("study or file", name_or_path, names);
  return read_file(name_or_path);
}

Study read_study(const Source& source, const std::vector<Variant>& known) {
  const toml::table table = parse_toml(source);
  const TomlValue top(table, "the study");
  top.require_keys({"about", "variants", "variant", "puzzles", "generate", "seeds", "rules",
                    "frames", "frames_from", "iterations", "seconds", "target", "stall"});
  Study study{.known = known, .budget = read_budget(top)};
  if (const auto about = top["about"]) study.about = about->text();
  if (const auto seeds = top["seeds"]) study.seeds = seeds_in(*seeds);
  if (const auto frames = top["frames"])
    study.frames = static_cast<int>(frames->whole(1, max_frames));
  if (const auto file = top["frames_from"])
    study.frames_from = path_beside(source.name, file->text());
  if (const auto families = top["generate"]) {
    study.made_puzzles = generated_puzzles(*families);
    study.puzzles.clear();
  }
  if (const auto puzzles = top["puzzles"]) {
    study.puzzles = mentions_in(*puzzles);
    for (Mention& puzzle : study.puzzles) {
      if (builtin_puzzles(puzzle.text).empty()) puzzle.text = path_beside(source.name, puzzle.text);
    }
  }
  if (const auto rules = top["rules"]) {
    study.rules.clear();
    for (const Mention& name : mentions_in(*rules))
      study.rules.push_back(at_place(name.place, [&] { return rules_named(name.text); }));
  }

  std::vector<Variant> own;
  if (const auto tables = top["variant"])
    own = read_variants(tables->items(), study.known, source.name);
  study.known.insert(study.known.end(), own.begin(), own.end());
  const auto listed = top["variants"];
  study.variants = listed ? study.select(mentions_in(*listed)) : with_parents(own, known);
  if (study.variants.empty())
    refuse("{}: it names no variant; add a list `variants` or a [[variant]] table", source.name);
  return study;
}

}  // namespace e2lab
