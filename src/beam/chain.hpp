#pragma once

#include <map>
#include <memory>

#include "kernels/beam_step.hpp"
#include "src/beam/forest.hpp"

namespace e2lab {

/// The chain of the states of one depth, with the tables that it points to.
struct ChainTables {
  kernels::Chain chain{};
  std::vector<kernels::ChainLink> links;
  std::vector<std::shared_ptr<const LinkTable>> tables;
  /// The sides of the next cell from which the kept messages come.
  std::vector<int> message_sides;
};

/// Lays out the beam's evaluation for each depth; kernels/chain_step.hpp says what it does.
///
/// The next cell is no link. Its placements are the state's children, which the search rates one by
/// one, each by the messages for its colours.
class ChainPlan {
 public:
  /// `most_left_out` is as for a `LinkTable`. A row more would cost more time than these lose.
  ChainPlan(const BeamPieces& pieces, const Frontier& frontier, const kernels::RecordLayout& layout,
            double foresight, double most_left_out = 0.04);

  /// For states that have `filled` cells.
  std::shared_ptr<const ChainTables> at(int filled);
  /// By a message's byte: what it adds to a key.
  [[nodiscard]] const std::int32_t* message_keys() const { return message_keys_.data(); }

 private:
  /// What any state has left at some depth.
  struct Pool {
    std::array<int, 3> pieces{};  ///< by their number of grey sides
    std::array<int, 2> sides{};   ///< by kind
  };

  void count_pools();
  void weigh_pieces();
  [[nodiscard]] bool is_worth_a_chain(int filled) const;
  /// Adds the links of the tree below the forest's cell `at`, and then that cell's own.
  void add_links(const std::vector<ForestCell>& forest, int at, int filled, ChainTables& made);
  [[nodiscard]] kernels::ChainLink link_of(const ForestCell& cell, int filled) const;

  const BeamPieces& pieces_;
  const Frontier& frontier_;
  kernels::RecordLayout layout_;
  double weight_;
  double most_left_out_;
  std::vector<Pool> pools_;           // by depth
  std::vector<std::int8_t> weights_;  // by piece
  std::array<std::int32_t, 256> message_keys_{};
  std::map<LinkKind, std::shared_ptr<const LinkTable>> tables_;
  std::pair<int, std::shared_ptr<const ChainTables>> latest_{-1, nullptr};
};

}  // namespace e2lab
