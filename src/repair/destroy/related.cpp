#include "src/repair/destroy/related.hpp"

namespace e2lab {
namespace {

/// Each side counts once, and grey is a colour, so that border pieces are alike.
int colours_shared(Sides one, const Sides& other) {
  int shared = 0;
  for (const Colour colour : other) {
    auto* same = std::ranges::find(one, colour);
    if (same == one.end()) continue;
    *same = max_colour + 1;
    ++shared;
  }
  return shared;
}

}  // namespace

const OperatorInfo& RelatedDestroy::info() {
  static OperatorInfo info{
      .name = "related",
      .about = "a cell that is drawn by weight, and those whose pieces share most colours with it",
      .parameters = with_weight({cell_count("k", "the cells to lift", 12)}, "1 + conflicts"),
      .revision = weight_revision,
      .check = WeightTable::check};
  return info;
}

RelatedDestroy::RelatedDestroy(const Choice& choice, const WorkBoard& board)
    : wanted_(std::min(choice.whole("k"), static_cast<int>(board.free_slots().size()))),
      cells_(choice, board),
      families_(board.context().puzzle.pieces.size()),
      slots_(families_.size()) {
  // Pieces move only among the free cells, so these stay the same through a run.
  std::vector<std::int16_t> free_pieces;
  for (const std::int16_t slot : board.free_slots())
    free_pieces.push_back(static_cast<std::int16_t>(piece_of(board.planes().code[slot])));
  const std::vector<Sides>& pieces = board.context().puzzle.pieces;
  std::array<std::vector<std::int16_t>, 6> by_distance;
  for (const std::int16_t piece : free_pieces) {
    for (auto& group : by_distance) group.clear();
    for (const std::int16_t other : free_pieces)
      by_distance[other == piece ? 0 : 5 - colours_shared(pieces[piece], pieces[other])].push_back(
          other);
    Family& family = families_[piece] = {static_cast<int>(relatives_.size())};
    for (const auto* group = by_distance.begin(); family.count < wanted_; ++group) {
      relatives_.insert(relatives_.end(), group->begin(), group->end());
      family.certain = std::exchange(family.count, family.count + std::ssize(*group));
    }
  }
}

Urn RelatedDestroy::urn(WorkBoard& board, Random& random) {
  const std::optional<int> drawn = cells_.draw_one(board, random);
  if (!drawn) return listed_urn(nullptr, 0);
  const Code* codes = board.planes().code;
  if (board.changed_since(located_at_)) {
    for (const std::int16_t slot : board.free_slots()) slots_[piece_of(codes[slot])] = slot;
  }
  const Family family = families_[piece_of(codes[*drawn])];
  std::int16_t* list = board.hole_lists().next();
  std::copy_n(&relatives_[family.first], family.count, list);
  random.sample(list + family.certain, family.count - family.certain, wanted_ - family.certain);
  for (int i = 0; i < wanted_; ++i) list[i] = slots_[list[i]];
  return shuffled_urn(board.hole_lists().keep(wanted_), wanted_, wanted_);
}

}  // namespace e2lab
