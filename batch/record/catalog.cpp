#include "batch/record/catalog.hpp"

#include <algorithm>
#include <map>

#include "batch/record/run_space.hpp"
#include "src/formats/json.hpp"
#include "src/formats/official.hpp"
#include "src/util/error.hpp"

namespace e2lab {
namespace {

void require_alike(const PuzzleEntry& old, const PuzzleEntry& entry, std::string_view theirs) {
  if (old.fingerprint != entry.fingerprint) {
    refuse(
        "the name '{}' already stands for a puzzle with other pieces or pins than in {}; rename "
        "it, or use another file",
        old.name, theirs);
  }
}

void require_alike(const VariantEntry& old, const VariantEntry& entry, std::string_view theirs) {
  const auto require = [&](bool alike, const std::string& own, const std::string& other) {
    if (!alike)
      refuse("variant '{}' {}, not {} as in {}; use another file, or in a study another name",
             old.name, own, other, theirs);
  };
  require(old.kind == entry.kind, "already has rows of the kind " + old.kind, entry.kind);
  require(same_meaning(old.recipe, entry.recipe), "is already defined as [" + old.recipe + ']',
          '[' + entry.recipe + ']');
  // Such a row has its own start board and time.
  if (old.traits().told_by == RowKind::ToldBy::board) return;
  require(old.board == entry.board, "already has another start board", "the same");
  require(old.budget() == entry.budget(), "already has a budget of " + old.budget().text(),
          entry.budget().text());
}

std::pair<std::string, int> entry_key(const PuzzleEntry& entry) { return {entry.name, 0}; }
std::pair<std::string, int> entry_key(const VariantEntry& entry) {
  return {entry.name, entry.revision};
}

template <class Entry>
void absorb_named(std::vector<Entry>& entries, const std::vector<Entry>& others,
                  std::string_view theirs) {
  std::map<std::pair<std::string, int>, std::size_t> places;
  for (const Entry& entry : entries) places.emplace(entry_key(entry), places.size());
  for (const Entry& entry : others) {
    const auto [place, added] = places.emplace(entry_key(entry), entries.size());
    if (added) entries.push_back(entry);
    require_alike(entries[place->second], entry, theirs);
  }
}

}  // namespace

PuzzleEntry PuzzleEntry::of(const Puzzle& puzzle) {
  return {puzzle.name,          puzzle.grid.width,     puzzle.grid.height,
          puzzle.fingerprint(), instance_json(puzzle), is_official(puzzle) ? 1 : 0};
}

Puzzle PuzzleEntry::puzzle() const {
  Puzzle parsed = read_document({"puzzle " + name, instance}, {}).puzzle.value_or(Puzzle{});
  if (parsed.fingerprint() != fingerprint)
    refuse("puzzle '{}' does not match its fingerprint", name);
  parsed.name = name;
  return parsed;
}

bool Catalog::absorb(const Catalog& other, std::string_view theirs) {
  const std::size_t before = puzzles.size() + variants.size() + launches.size();
  for (const Launch& launch : other.launches) {
    if (std::ranges::count(launches, launch) == 0) launches.push_back(launch);
  }
  absorb_named(puzzles, other.puzzles, theirs);
  // Whatever the revisions, another solver's runs never share a name with ours.
  std::map<std::string_view, const VariantEntry*> by_name;
  for (const VariantEntry& variant : variants) by_name.emplace(variant.name, &variant);
  for (const VariantEntry& entry : other.variants) {
    const auto old = by_name.find(entry.name);
    if (old != by_name.end() && old->second->traits().is_ours != entry.traits().is_ours)
      require_alike(*old->second, entry, theirs);
  }
  absorb_named(variants, other.variants, theirs);
  return puzzles.size() + variants.size() + launches.size() > before;
}

void Catalog::rename(const Names& of_variants, const Names& of_puzzles) {
  if (of_variants.empty() && of_puzzles.empty()) return;
  for (PuzzleEntry& puzzle : puzzles) e2lab::rename(puzzle.name, of_puzzles);
  for (VariantEntry& variant : variants) {
    e2lab::rename(variant.name, of_variants);
    e2lab::rename(variant.parent, of_variants);
  }
  for (Launch& launch : launches) {
    if (launch.plan.empty()) continue;
    RunSpace space = RunSpace::from_json(launch.plan);
    for (std::string& name : space.variants) e2lab::rename(name, of_variants);
    for (std::string& name : space.puzzles) e2lab::rename(name, of_puzzles);
    launch.plan = space.json();
  }
}

CatalogIndex::CatalogIndex(const Catalog& catalog) {
  for (const PuzzleEntry& entry : catalog.puzzles) puzzles_.emplace(entry.name, entry.puzzle());
  for (std::size_t place = 0; const VariantEntry& entry : catalog.variants) {
    kind_named(entry.kind);  // or refused
    variants_.emplace(std::pair(entry.name, entry.revision), place++);
  }
}

}  // namespace e2lab
