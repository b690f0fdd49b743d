#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "src/repair/hole_lists.hpp"
#include "src/search/context.hpp"

namespace e2lab {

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

/// The board that the repair loop edits, as planes, with its score and conflict counts kept up to
/// date edit by edit. Cells are addressed by slot; see kernels/planes.hpp.
class WorkBoard {
 public:
  /// The cells that `frozen` fills never enter a hole.
  WorkBoard(const Context& context, const Board& board, const Board& frozen);

  /// Replaces everything, and rescans.
  void load(const Board& board);
  void copy_to(Board& board) const;
  /// Places a piece, or with `no_piece` lifts one.
  void put(int slot, Code code);

  /// The same for a caller that knows what its moves gain together. It holds what it needs of the
  /// board by value, as any store of a byte would make the compiler load that again.
  class Moves {
   public:
    explicit Moves(WorkBoard& board)
        : board_(board), planes_(*board.planes_), stride_(planes_.stride) {}
    void add(int slot, Code code, std::uint32_t tile) {
      planes_.tile[slot] = tile;
      write(planes_, slot, code, tile);
      touched_ |= blocks_near(slot, stride_);
    }
    void finish(int gain) {
      board_.stale_blocks_ |= touched_;
      board_.score_ += gain;
      ++board_.changes_;
    }

   private:
    WorkBoard& board_;
    kernels::BoardPlanes& planes_;
    int stride_;
    std::uint32_t touched_ = 0;
  };

  /// Takes over the fill that a refill has left in the tiles.
  void commit(const Hole& hole, int gain);
  /// Drops it.
  void restore(const Hole& hole) {
    for (int i = 0; i < hole.size; ++i) planes_->tile[hole.slot[i]] = hole.lifted_tile[i];
  }

  /// Draws a hole from `urn`. The same noise gives the same hole.
  void draw(const Urn& urn, std::uint64_t noise, Hole& hole);
  /// How often the board has changed.
  [[nodiscard]] std::uint64_t changes() const { return changes_; }

  /// Recounts only the blocks that edits have touched since the last call.
  const kernels::ConflictMap& conflicts() {
    if (stale_blocks_ != 0) recount();
    return *conflicts_;
  }
  /// Whether the board has changed since the call that left `seen`. Brings the conflicts and
  /// `seen` up to date.
  bool recounted_since(std::uint64_t& seen) {
    if (seen == changes_) [[likely]]
      return false;
    conflicts();
    seen = changes_;
    return true;
  }
  /// Appends the cells `among` those that have exactly `count` conflicts, from 0 to 4. Needs room
  /// for four more.
  std::int16_t* list_conflicted(int count, const SlotSet& among, std::int16_t* out) const;
  /// How many of the cells with that many conflicts, from 1 to 4, are choosable but not movable.
  [[nodiscard]] int frozen_with(int count) const;
  /// Under the study's rules a frozen cell is chosen like any other, and then dropped.
  [[nodiscard]] const SlotSet& choosable() const { return choosable_; }
  [[nodiscard]] const SlotSet& movable() const { return movable_; }
  /// For the operators that list each hole anew.
  HoleLists& hole_lists() { return hole_lists_; }

  [[nodiscard]] int score() const { return score_; }
  [[nodiscard]] int stride() const { return planes_->stride; }
  [[nodiscard]] int slot_of(int cell) const { return slots_[cell]; }
  [[nodiscard]] int cell_of(int slot) const;
  [[nodiscard]] const std::vector<std::int16_t>& free_slots() const { return free_slots_; }
  [[nodiscard]] kernels::BoardPlanes& planes() const { return *planes_; }
  [[nodiscard]] std::uint32_t tile(Code code) const {
    return code == no_piece ? kernels::empty_tile : tiles_[code];
  }
  [[nodiscard]] const Context& context() const { return context_; }

 private:
  static void write(kernels::BoardPlanes& planes, int slot, Code code, std::uint32_t sides) {
    planes.code[slot] = code;
    for (int side = 0; side < 4; ++side)
      planes.side[side][slot] = static_cast<std::uint8_t>(sides >> (8 * side));
  }
  /// A bit for each block whose conflicts an edit of that slot may change. The blocks that pad the
  /// board count too, from bit 0.
  static std::uint32_t blocks_near(unsigned slot, unsigned stride) {
    return (2U << ((slot + stride) / kernels::block)) - (1U << ((slot - stride) / kernels::block));
  }
  void recount();

  // What every iteration reads comes first, to share a cache line.
  const Context& context_;
  const kernels::Kernels& kernels_;
  std::unique_ptr<kernels::BoardPlanes> planes_;
  std::unique_ptr<kernels::ConflictMap> conflicts_;
  int blocks_;
  int score_ = 0;
  std::uint32_t stale_blocks_ = 0;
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
