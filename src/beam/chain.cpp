#include "src/beam/chain.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "src/beam/estimate.hpp"

namespace e2lab {
namespace {

/// A key's nats for each nat of the chain, at a `foresight` of 1.
constexpr double chain_weight = 1.1;
/// What the fills that break a known side are worth, beside the 1 that its colour promises.
constexpr double breaking_the_one = 0.15;
constexpr double breaking_one_of_several = 0.2;
constexpr double price_tilt = 1.9;
constexpr int most_fits_a_pair = 16;

/// 0 for an inner cell or piece, 1 for an edge and 2 for a corner.
int shape_of(int sides) { return std::min(2, std::popcount(static_cast<unsigned>(sides))); }

}  // namespace

ChainPlan::ChainPlan(const BeamPieces& pieces, const Frontier& frontier,
                     const kernels::RecordLayout& layout, double foresight, double most_left_out)
    : pieces_(pieces),
      frontier_(frontier),
      layout_(layout),
      weight_(chain_weight * foresight),
      most_left_out_(most_left_out) {
  count_pools();
  weigh_pieces();
  for (std::size_t byte = 0; byte < message_keys_.size(); ++byte) {
    const double message = std::max(0.5, static_cast<double>(byte)) / kernels::chain_one;
    message_keys_[byte] = to_key(weight_ * std::log(message));
  }
}

void ChainPlan::count_pools() {
  Pool pool;
  const auto count = [&](int outward, int change) {
    pool.pieces[shape_of(outward)] += change;
    for (int side = 0; side < 4; ++side) {
      if ((outward >> side & 1) == 0) pool.sides[pieces_.seam_kind(outward, side)] += change;
    }
  };
  for (const Frontier::Cell& cell : frontier_.cells()) count(cell.outward, 1);
  for (int depth = 0; depth < frontier_.steps(); ++depth) {
    pools_.push_back(pool);
    count(frontier_.cells()[depth].outward, -1);
  }
  pools_.push_back(pool);
}

// A fill with dear pieces is the likelier to be chosen when its turn comes.
void ChainPlan::weigh_pieces() {
  const auto shape = [&](int piece) { return shape_of(grey_sides(pieces_.puzzle.pieces[piece])); };
  std::array<double, 3> sums{};
  std::array<double, 3> counts{};
  for (const int piece : pieces_.unused) {
    sums[shape(piece)] += pieces_.prices[piece];
    ++counts[shape(piece)];
  }
  weights_.resize(pieces_.prices.size());
  for (const int piece : pieces_.unused) {
    const double above = pieces_.prices[piece] - sums[shape(piece)] / counts[shape(piece)];
    weights_[piece] = static_cast<std::int8_t>(
        std::clamp<long>(std::lround(kernels::chain_one * std::exp(price_tilt * above)), 1,
                         kernels::heaviest_placement));
  }
}

// While every pair of colours is on many pieces, any frontier can be filled.
bool ChainPlan::is_worth_a_chain(int filled) const {
  const auto colours = std::ranges::count(pieces_.kind_of_colour, 0);
  return weight_ > 0 && filled > 0 &&
         4 * pools_[filled].pieces[0] <= most_fits_a_pair * colours * colours;
}

kernels::ChainLink ChainPlan::link_of(const ForestCell& cell, int filled) const {
  const Frontier::Cell& around = frontier_.cells()[cell.depth];
  const Pool& pool = pools_[filled];
  const int placements = (around.outward == 0 ? 4 : 1) * pool.pieces[shape_of(around.outward)];
  // Grey's tally serves as a byte that is always zero.
  kernels::ChainLink link{.known_at = {layout_.tally_at},
                          .children = static_cast<int>(cell.children.size()),
                          .slot = cell.slot,
                          .parent_kind = -1};
  const auto add_known = [&](int side) {
    const int sides = pool.sides[pieces_.seam_kind(around.outward, side)];
    const int whole =
        link.known == 0 ? placements * kernels::chain_one * kernels::chain_one : 0xFFFF;
    link.per_side[link.known++] = static_cast<std::uint16_t>(std::max(1, whole / sides));
  };
  for (const Frontier::Cell::Seam& seam : around.varying) {
    if (seam.depth >= filled) continue;
    link.known_at[link.varying++] = layout_.frontier_at + seam.at;
    add_known(seam.side);
  }
  for (int side = 0; side < 4; ++side) {
    if (cell.kind.role[side] == LinkKind::Side::parent)
      link.parent_kind = pieces_.seam_kind(around.outward, side);
    if (cell.kind.role[side] != LinkKind::Side::fixed) continue;
    link.fixed_colour[link.known] = around.fixed_colour[side];
    add_known(side);
  }
  link.breaking = static_cast<std::uint16_t>(
      0xFFFF * (link.known > 1 ? breaking_one_of_several : breaking_the_one));
  return link;
}

void ChainPlan::add_links(const std::vector<ForestCell>& forest, int at, int filled,
                          ChainTables& made) {
  const ForestCell& cell = forest[at];
  for (const int child : cell.children) add_links(forest, child, filled, made);
  std::shared_ptr<const LinkTable>& table = tables_[cell.kind];
  if (!table) table = std::make_shared<LinkTable>(pieces_, weights_, cell.kind, most_left_out_);
  made.tables.push_back(table);
  kernels::ChainLink& link = made.links.emplace_back(link_of(cell, filled));
  table->attach(link);
  if (link.parent_kind >= 0)
    made.chain.kinds[link.parent_kind].unused_sides = pools_[filled].sides[link.parent_kind];
}

std::shared_ptr<const ChainTables> ChainPlan::at(int filled) {
  if (latest_.first == filled) return latest_.second;
  auto made = std::make_shared<ChainTables>();
  const std::vector<ForestCell> forest =
      is_worth_a_chain(filled) ? frontier_forest(frontier_, filled) : std::vector<ForestCell>();
  for (int at = 0; at < std::ssize(forest); ++at) {
    const ForestCell& cell = forest[at];
    if (std::ranges::count(cell.kind.role, LinkKind::Side::parent) > 0) continue;
    if (cell.depth > filled || filled == frontier_.steps()) {
      add_links(forest, at, filled, *made);
      continue;
    }
    for (const int child : cell.children) add_links(forest, child, filled, *made);
    for (int side = 0; side < 4; ++side) {
      if (cell.kind.role[side] == LinkKind::Side::child) made->message_sides.push_back(side);
    }
  }

  kernels::Chain& chain = made->chain;
  chain.links = made->links.data();
  chain.link_count = static_cast<int>(made->links.size());
  chain.kept_messages = static_cast<int>(made->message_sides.size());
  chain.weight = to_key(256 * weight_ * std::numbers::ln2 / kernels::log_steps);
  for (int colour = 1; colour < layout_.colours; ++colour)
    chain.kinds[pieces_.kind_of_colour[colour]].has_colour[colour] = 0xFFFF;

  latest_ = {filled, made};
  std::erase_if(tables_, [](const auto& each) {
    return !each.first.comes_often() && each.second.use_count() == 1;
  });
  return made;
}

}  // namespace e2lab
