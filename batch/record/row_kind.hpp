#pragma once

#include <cstdint>
#include <string_view>

#include "src/util/error.hpp"

namespace e2lab {

/// What the rows of one kind have, and how they count. Readers ask this, and never its name.
struct RowKind {
  /// What a row is compared with. One that has an `origin` is also set against that board.
  enum class Rival : std::uint8_t { none, parent, first_of_ours };
  /// What tells apart two rows with one variant, revision, puzzle, rules, seed and frame.
  enum class ToldBy : std::uint8_t { nothing, given, board };

  /// Whether variants are ranked and paired, and so one sample is a case. Otherwise it is a row.
  [[nodiscard]] constexpr bool competes() const { return rival != Rival::none; }
  [[nodiscard]] constexpr bool has_recipe() const { return why_no_replay.empty(); }

  const char* name;
  /// What its rows are a part of. Those of different activities are never set side by side.
  std::string_view activity;
  Rival rival = Rival::none;
  ToldBy told_by = ToldBy::nothing;
  std::string_view why_no_replay;
  /// e2lab made it, so it has a whole board, a start, iterations and a processor time.
  bool is_ours = true;
  /// It may span several processes, and counts as a find unless its board was known.
  bool has_yield = false;
  bool has_proofs = false;
};

namespace row_kind {

inline constexpr RowKind run{"run", "study", RowKind::Rival::parent};
/// One search of a timed `solve`. It gets whatever time is left, so a seed does not fix its board.
inline constexpr RowKind attempt{"attempt", "solve", {}, RowKind::ToldBy::board};
inline constexpr RowKind round{.name = "round", .activity = "hunt", .has_yield = true};
inline constexpr RowKind polish{.name = "polish",
                                .activity = "polish",
                                .told_by = RowKind::ToldBy::given,
                                .why_no_replay = "as polish keeps no tape",
                                .has_proofs = true};
inline constexpr RowKind imported{.name = "import",
                                  .activity = "study",
                                  .rival = RowKind::Rival::first_of_ours,
                                  .why_no_replay = "imported from another solver",
                                  .is_ours = false};

}  // namespace row_kind

inline const RowKind& kind_named(std::string_view name) {
  for (const RowKind* kind : {&row_kind::run, &row_kind::attempt, &row_kind::round,
                              &row_kind::polish, &row_kind::imported}) {
    if (name == kind->name) return *kind;
  }
  refuse("it is damaged: '{}' is no kind of row", excerpt(name));
}

}  // namespace e2lab
