#include "batch/store/catalog.hpp"

#include <algorithm>
#include <map>

#include "src/formats/json.hpp"
#include "src/util/error.hpp"

namespace e2lab {
namespace {

void require_alike(const PuzzleEntry& old, const PuzzleEntry& entry) {
  if (old.fingerprint != entry.fingerprint) {
    refuse(
        "the name '{}' already stands for a puzzle with other pieces or pins; rename it, or use "
        "another file",
        old.name);
  }
}

void require_alike(const VariantEntry& old, const VariantEntry& entry) {
  if (old.recipe != entry.recipe) {
    refuse("variant '{}' is already defined as [{}], not [{}]; rename it, or use another file",
           old.name, old.recipe, entry.recipe);
  }
  if (old.board != entry.board) {
    refuse("variant '{}' already has another start board; rename it, or use another file",
           old.name);
  }
  if (old.budget() != entry.budget()) {
    refuse("variant '{}' already has a budget of {}, not {}; use another file", old.name,
           old.budget().text(), entry.budget().text());
  }
}

template <class Entry>
void absorb_named(std::vector<Entry>& entries, const std::vector<Entry>& others) {
  std::map<std::string, std::size_t> places;
  for (const Entry& entry : entries) places.emplace(entry.name, places.size());
  for (const Entry& entry : others) {
    const auto [place, added] = places.emplace(entry.name, entries.size());
    if (added) entries.push_back(entry);
    require_alike(entries[place->second], entry);
  }
}

}  // namespace

PuzzleEntry PuzzleEntry::of(const Puzzle& puzzle) {
  return {puzzle.name, puzzle.grid.width, puzzle.grid.height, puzzle.fingerprint(),
          instance_json(puzzle)};
}

Puzzle PuzzleEntry::puzzle() const {
  Puzzle parsed = read_document({"puzzle " + name, instance}, {}).puzzle.value_or(Puzzle{});
  if (parsed.fingerprint() != fingerprint)
    refuse("puzzle '{}' does not match its fingerprint", name);
  parsed.name = name;
  return parsed;
}

void Catalog::absorb(const Catalog& other) {
  for (const Launch& launch : other.launches) {
    if (!launches.empty() && launches.front().engine_signature != launch.engine_signature) {
      refuse(
          "runs of engine signature {} (e2lab {}) cannot join those of {} (e2lab {}), as a seed "
          "gives other boards; use another file",
          launch.engine_signature, launch.version, launches.front().engine_signature,
          launches.front().version);
    }
    if (std::ranges::count(launches, launch) == 0) launches.push_back(launch);
  }
  absorb_named(puzzles, other.puzzles);
  absorb_named(variants, other.variants);
}

}  // namespace e2lab
