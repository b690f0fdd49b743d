#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "src/repair/lifting.hpp"
#include "src/search/context.hpp"

namespace e2lab {

using kernels::Hole;

/// Room for every cell of a board, and for what `list_conflicted` writes past them.
inline constexpr int cell_list_room = kernels::max_cells + 8;

/// A parameter that counts cells.
inline Parameter cell_count(std::string_view name, std::string_view about, int fallback) {
  return {name, about, Parameter::cells, static_cast<double>(fallback), 1, kernels::max_cells};
}

/// How far a destroy operator's holes can be drawn before the earlier ones are refilled.
enum class Foresight : std::uint8_t {
  none,
  /// It forgets all that it has drawn whenever the board changes, so only its random stream has to
  /// be wound back then.
  until_change,
  /// Its holes do not depend on the board.
  always,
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
    explicit Moves(WorkBoard& board) : board_(board), planes_(*board.planes_) {}
    void add(int slot, Code code, std::uint32_t tile) {
      planes_.tile[slot] = tile;
      write(planes_, slot, code, tile);
      touched_ |= board_.blocks_near_[slot];
    }
    void finish(int gain) {
      board_.stale_blocks_ |= touched_;
      board_.score_ += gain;
    }

   private:
    WorkBoard& board_;
    kernels::BoardPlanes& planes_;
    std::uint32_t touched_ = 0;
  };

  /// Takes over the fill that a refill has left in the tiles.
  void commit(const Hole& hole, int gain);
  /// Drops it.
  void restore(const Hole& hole) {
    for (int i = 0; i < hole.size; ++i) planes_->tile[hole.slot[i]] = hole.lifted_tile[i];
  }

  /// Lifts those cells, less the frozen ones.
  template <class Lifting>
  Lifting lift(const std::int16_t* slots, int count, Lifting lifting) const {
#pragma GCC unroll 4
    for (int i = 0; i < count; ++i) lifting.add(slots[i], movable_[slots[i]]);
    return lifting;
  }

  /// Recounts only the blocks that edits have touched since the last call.
  const kernels::ConflictMap& conflicts() {
    if (stale_blocks_ != 0) recount();
    return *conflicts_;
  }
  /// Whether the board has changed since the call that left `seen`. Brings the conflicts and
  /// `seen` up to date.
  bool recounted_since(std::uint64_t& seen) {
    conflicts();
    return std::exchange(seen, recounts_) != recounts_;
  }
  /// Appends the cells that have exactly `count` conflicts and that a destroy operator may choose.
  /// Needs room for four more.
  std::int16_t* list_conflicted(int count, std::int16_t* out) const;
  /// Under the study's rules a frozen cell is chosen like any other, and then dropped.
  [[nodiscard]] bool choosable(int slot) const {
    return (choosable_[slot / kernels::block] >> (slot % kernels::block) & 1U) != 0;
  }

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
  void recount();

  const Context& context_;
  std::unique_ptr<kernels::BoardPlanes> planes_;
  std::unique_ptr<kernels::ConflictMap> conflicts_;
  std::vector<std::uint32_t> tiles_;  // by code
  std::vector<std::int16_t> slots_;   // by cell
  std::vector<std::int16_t> free_slots_;
  std::array<std::uint8_t, kernels::board_slots> movable_{};
  std::array<std::uint32_t, kernels::board_slots> blocks_near_{};
  std::array<std::uint64_t, kernels::board_blocks + 2> choosable_{};
  int blocks_;
  int score_ = 0;
  std::uint32_t stale_blocks_ = 0;
  std::uint64_t recounts_ = 0;
};

}  // namespace e2lab
