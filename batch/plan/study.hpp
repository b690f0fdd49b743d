#pragma once

#include "batch/plan/variant.hpp"
#include "src/formats/source.hpp"

namespace e2lab {

/// A name or a path, and where it was given.
struct Mention {
  std::string text;
  std::string place;
};

/// What a study file asks for. Flags may change it before it becomes a `Plan`.
struct Study {
  std::string about;
  std::vector<Variant> known;  ///< the built-in variants, then the file's own
  std::vector<Variant> variants;
  std::vector<Mention> puzzles = {{"official", ""}};
  std::vector<Puzzle> made_puzzles;  ///< further ones, which no name or path stands for
  Seeds seeds;
  std::vector<Rules> rules = {Rules::legal};
  Budget budget;
  int frames = 0;
  std::string frames_from;

  /// The known variants of these names. A sweep's name stands for all that it makes.
  [[nodiscard]] std::vector<Variant> select(const std::vector<Mention>& names) const;
};

/// The registry, which is data/variants.toml.
const std::vector<Variant>& builtin_variants();
std::vector<std::string> builtin_study_names();
/// The text of a built-in study, or of a file.
Source study_source(const std::string& name_or_path);

/// Paths in a study are taken from the folder of its file. Its variants may build on those `known`.
Study read_study(const Source& source, const std::vector<Variant>& known = builtin_variants());

}  // namespace e2lab
