#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "src/repair/hole_lists.hpp"
#include "src/search/context.hpp"

namespace e2lab {

using kernels::Conflicts;
using kernels::Hole;

/// A parameter that counts cells.
inline Parameter cell_count(std::string_view name, std::string_view about, int fallback) {
  return {name, about, Parameter::cells, static_cast<double>(fallback), 1, kernels::max_cells};
}

inline Parameter patience_parameter() {
  return {"patience", "the iterations to wait for a new best", Parameter::whole, 400, 1, 2e9};
}

/// The revision of every destroy operator, which tells how holes are drawn.
inline constexpr int draw_revision = 2;

/// Some of a board's slots.
struct SlotSet {
  void add(int slot) { bits[slot / kernels::block] |= 1ULL << (slot % kernels::block); }
  [[nodiscard]] bool has(int slot) const {
    return (bits[slot / kernels::block] >> (slot % kernels::block) & 1U) != 0;
  }
  /// As the kernels take it: without the block that pads the board.
  [[nodiscard]] const std::uint64_t* blocks() const { return &bits[1]; }

  std::array<std::uint64_t, kernels::board_blocks + 2> bits{};
};

/// The board that the repair loop edits, with its score and conflicts kept up to
/// date edit by edit. Cells are addressed by slot; see kernels/planes.hpp.
class WorkBoard {
 public:
  /// The cells that `frozen` fills never enter a hole.
  WorkBoard(const Context& context, const Board& board, const Board& frozen);

  void load(const Board& board);
  void copy_to(Board& board) const;
  /// Places a piece, or with `no_piece` lifts one.
  void put(int slot, Code code);

  /// Counts a change that the caller has written into the codes and the conflicts itself. The lanes
  /// read no tiles, so those catch up only when a hole is drawn here, or a piece is put.
  void note_change_of_codes(int gain) {
    score_ += gain;
    ++changes_;
    stale_tiles_ = true;
  }

  /// Takes over the fill that a refill has left in the tiles.
  void commit(const Hole& hole, int gain);
  /// Drops it.
  void restore(const Hole& hole) {
    for (int i = 0; i < hole.size; ++i) planes_->tile[hole.slot[i]] = hole.lifted_tile[i];
  }

  /// Draws a hole's slots from `urn`, and returns how many. The same noise gives the same hole.
  int draw(const Urn& urn, std::uint64_t noise, std::int16_t* drawn);
  void draw(const Urn& urn, std::uint64_t noise, Hole& hole) {
    if (stale_tiles_) renew_tiles();
    hole.size = draw(urn, noise, hole.slot);
  }
  /// How often the board has changed.
  [[nodiscard]] std::uint64_t changes() const { return changes_; }

  /// How many each slot has.
  [[nodiscard]] std::uint8_t* conflicts() const { return conflicts_->count; }
  /// Whether the board has changed since the call that left `seen`, which it brings up to date.
  bool changed_since(std::uint64_t& seen) const {
    return std::exchange(seen, changes_) != changes_;
  }
  /// Appends the cells `among` those that have exactly `count` conflicts, from 0 to 4. Needs
  /// `cell_list_room`.
  std::int16_t* list_conflicted(int count, const SlotSet& among, std::int16_t* out) const {
    return out + kernels_.list_slots(conflicts_->count, count, among.blocks(), blocks_, out);
  }
  /// Likewise lists the movable cells whose count is not the one in `earlier`, and returns how
  /// many.
  int list_recounted(const std::uint8_t* earlier, std::int16_t* out) const {
    return kernels_.list_differences(conflicts_->count, earlier, movable_.blocks(), blocks_, out);
  }
  /// Lists the movable cells that have most conflicts, for a hole of `wanted` choosable ones. Needs
  /// `cell_list_room`.
  void rank(int wanted, std::int16_t* out, kernels::Ranking& ranking) const {
    kernels_.rank_cells(conflicts_->count, movable_.blocks(), shaped_ ? nullptr : frozen_.blocks(),
                        blocks_, wanted, out, ranking);
  }
  /// Under the study's rules a frozen cell is chosen like any other, and then dropped.
  [[nodiscard]] const SlotSet& choosable() const { return choosable_; }
  [[nodiscard]] const SlotSet& movable() const { return movable_; }
  /// For the operators that list each hole anew.
  HoleLists& hole_lists() { return hole_lists_; }

  [[nodiscard]] int score() const { return score_; }
  [[nodiscard]] int stride() const { return stride_; }
  /// The blocks that hold its cells, and the slots up to their end.
  [[nodiscard]] int blocks() const { return blocks_; }
  [[nodiscard]] int slots() const { return (blocks_ + 1) * kernels::block; }
  [[nodiscard]] int slot_of(int cell) const { return slots_[cell]; }
  [[nodiscard]] const std::int16_t* slots_by_cell() const { return slots_.data(); }
  [[nodiscard]] int cell_of(int slot) const;
  [[nodiscard]] const std::vector<std::int16_t>& free_slots() const { return free_slots_; }
  [[nodiscard]] kernels::BoardPlanes& planes() const { return *planes_; }
  [[nodiscard]] std::uint32_t tile(Code code) const {
    return code == no_piece ? kernels::empty_tile : tiles_[code];
  }
  [[nodiscard]] const Context& context() const { return context_; }

 private:
  /// Shows another tile at a slot, and counts the conflicts anew.
  void show(int slot, std::uint32_t tile);
  void renew_tiles();

  // What every iteration reads comes first, to share a cache line.
  const Context& context_;
  const kernels::Kernels& kernels_;
  std::unique_ptr<kernels::BoardPlanes> planes_;
  std::unique_ptr<Conflicts> conflicts_;
  int blocks_;
  int stride_;
  bool shaped_;
  bool stale_tiles_ = false;
  int score_ = 0;
  std::uint64_t changes_ = 0;
  SlotSet movable_;
  SlotSet frozen_;
  SlotSet choosable_;
  HoleLists hole_lists_;

  std::vector<std::uint32_t> tiles_;  // by code
  std::vector<std::int16_t> places_;  // 0, 1, 2...
  std::vector<std::int16_t> slots_;   // by cell
  std::vector<std::int16_t> free_slots_;
};

}  // namespace e2lab
