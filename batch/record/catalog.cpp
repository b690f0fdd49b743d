#include "batch/record/catalog.hpp"

#include <algorithm>
#include <map>

#include "src/formats/json.hpp"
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
  if (const std::string difference = old.difference(entry, theirs); !difference.empty())
    refuse("variant '{}' {}; use another file, or in a study another name", old.name, difference);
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

std::string VariantEntry::difference(const VariantEntry& other, std::string_view theirs) const {
  if (kind != other.kind)
    return fmt::format("already has rows of the kind {}, not {} as in {}", kind, other.kind,
                       theirs);
  if (!same_meaning(recipe, other.recipe))
    return fmt::format("is already defined as [{}], not [{}] as in {}", recipe, other.recipe,
                       theirs);
  // Each attempt has its own start board and time in its row.
  if (kind == row_kind::attempt) return "";
  if (board != other.board)
    return fmt::format("already has another start board than in {}", theirs);
  if (budget() == other.budget()) return "";
  return fmt::format("already has a budget of {}, not {} as in {}", budget().text(),
                     other.budget().text(), theirs);
}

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
    if (old != by_name.end() &&
        (old->second->kind == row_kind::imported) != (entry.kind == row_kind::imported))
      require_alike(*old->second, entry, theirs);
  }
  absorb_named(variants, other.variants, theirs);
  return puzzles.size() + variants.size() + launches.size() > before;
}

}  // namespace e2lab
