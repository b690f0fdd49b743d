#include "src/beam/steps.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "src/beam/record_layout.hpp"
#include "src/util/error.hpp"

namespace e2lab {
namespace {

constexpr int shaken_cells = 16;
/// What prices count on an empty board, where little else tells states apart. It falls to 1 by the
/// time that half is filled.
constexpr double first_price_weight = 1.7;
/// Each step sees another window of one table of noise.
constexpr int noise_windows = 4096;

/// Close to normal: the sum of four uniform bytes, scaled.
std::int32_t draw_key(Random& random, double deviation) {
  const std::uint64_t bits = random.bits();
  const auto sum =
      static_cast<int>((bits & 255) + (bits >> 8 & 255) + (bits >> 16 & 255) + (bits >> 24 & 255));
  return static_cast<std::int32_t>(key_unit * deviation * ((sum - 510) / 147.8));
}

/// By colour: the sides of the start's pieces that face an empty cell.
std::vector<int> open_sides(const BeamPieces& pieces, const Frontier& frontier) {
  std::vector<int> open(pieces.unused_sides.size());
  for (const Frontier::Cell& cell : frontier.cells()) {
    for (const Colour colour : cell.fixed_colour) open[colour] += colour == grey ? 0 : 1;
  }
  return open;
}

}  // namespace

BeamSteps::BeamSteps(const Puzzle& puzzle, const Board& start, const std::vector<int>& order,
                     const BeamOptions& options, Random random)
    : options_(options),
      random_(random),
      pieces_(puzzle, start, options.prices),
      frontier_(pieces_.puzzle, start, order),
      root_open_(open_sides(pieces_, frontier_)),
      estimate_(std::ranges::max(pieces_.unused_sides),
                std::ranges::max(root_open_) + frontier_.bytes() + 2, options.slack, options.focus),
      layout_(record_layout({.pieces = static_cast<int>(pieces_.unused.size()),
                             .colours = static_cast<int>(root_open_.size()),
                             .classes = pieces_.classes,
                             .most_unused = std::ranges::max(pieces_.unused_sides),
                             .open_bits = estimate_.open_bits,
                             .frontier = frontier_.bytes()})),
      chains_(pieces_, frontier_, layout_, options.foresight) {
  noise_.resize(4 * pieces_.prices.size() + noise_windows);
  for (std::int32_t& key : noise_) key = draw_key(random_, options_.noise);
  tabulate_taking();
}

// A tally never goes below zero, so a change can borrow from the rest of its word.
void BeamSteps::add_to_tally(std::uint8_t* record, int colour, std::int64_t change) const {
  const int at = layout_.tally_at + colour * (layout_.wide_tally ? 4 : 2);
  reinterpret_cast<std::uint64_t*>(record)[at / 8] += static_cast<std::uint64_t>(change)
                                                      << (at % 8 * 8);
}

void BeamSteps::tabulate_taking() {
  const std::size_t bytes = layout_.counted_bytes;
  taking_ = Buffer<std::uint8_t>(pieces_.bit.size() * bytes);
  std::fill_n(taking_.data(), pieces_.bit.size() * bytes, 0);
  for (const int piece : pieces_.unused) {
    std::uint8_t* record = &taking_[piece * bytes];
    auto* words = reinterpret_cast<std::uint64_t*>(record);
    words[pieces_.bit[piece] / 64] -= std::uint64_t{1} << (pieces_.bit[piece] % 64);
    if (const int twin = pieces_.next_twin[piece]; twin >= 0)
      words[pieces_.bit[twin] / 64] += std::uint64_t{1} << (pieces_.bit[twin] % 64);
    for (const Colour colour : pieces_.puzzle.pieces[piece]) {
      if (colour != grey) add_to_tally(record, colour, -(1 << layout_.open_bits));
    }
  }
}

Layer BeamSteps::root() const {
  Layer layer(layout_.bytes);
  layer.resize(1);
  const kernels::BeamLayer state = layer.from(0);
  for (std::int32_t* plane : state.keys) *plane = 0;
  *state.facing = 0;
  std::memset(state.records, 0, layout_.bytes);
  for (const int piece : pieces_.offered_first)
    state.records[pieces_.bit[piece] / 8] |= 1U << (pieces_.bit[piece] % 8);
  std::vector<int> open = root_open_;
  if (frontier_.steps() > 0) {
    for (const Colour colour : frontier_.cells()[0].fixed_colour) --open[colour];
  }
  for (int colour = 1; colour < std::ssize(open); ++colour) {
    invariant(open[colour] >> layout_.open_bits == 0, "open sides fit their part of a tally");
    add_to_tally(state.records, colour,
                 (pieces_.unused_sides[colour] << layout_.open_bits) + open[colour]);
  }
  return layer;
}

void BeamSteps::add_own_keys(int depth, Step& step) {
  Random ahead = random_;
  ahead.skip(depth);
  const double left = static_cast<double>(std::ssize(pieces_.unused) - depth) /
                      static_cast<double>(pieces_.prices.size());
  const double weight = 1 + (first_price_weight - 1) * std::max(0.0, 2 * left - 1);
  auto keys = std::make_shared<std::vector<std::int32_t>>(4 * pieces_.prices.size());
  for (const int piece : pieces_.unused)
    std::fill_n(&(*keys)[code_of(piece, 0)], 4, to_key(weight * pieces_.prices[piece]));
  std::transform(keys->begin(), keys->end(), noise_.begin() + ahead.below(noise_windows),
                 keys->begin(), std::plus());
  if (options_.shake > 0 && depth < shaken_cells) {
    // Each depth has its own part of the stream, past the numbers that choose the windows.
    ahead = random_;
    ahead.skip(frontier_.steps() + depth * keys->size());
    for (std::int32_t& key : *keys) key += draw_key(ahead, options_.shake);
  }
  step.tables.noise = keys->data();
  step.noise = std::move(keys);
}

void BeamSteps::add_seams(int depth, kernels::BeamStep& tables) const {
  const Frontier::Cell& cell = frontier_.cells()[depth];
  const CellKind& kind = cell.kind;
  // The last step prepares for a cell that faces nothing.
  const Frontier::Cell none;
  const Frontier::Cell& next = depth + 1 < frontier_.steps() ? frontier_.cells()[depth + 1] : none;
  tables.outward_second = kind.role[2] == CellKind::Side::outward;
  tables.carried = cell.carried_seam;
  tables.next_varying = static_cast<int>(next.varying.size());
  for (int slot = 0; slot < 4; ++slot) {
    const bool open = kind.role[slot] == CellKind::Side::open;
    tables.gain[slot] = open ? estimate_.opens.data() : tables.closes;
    tables.opens += open ? 1 : 0;
    tables.store_at[slot] = layout_.frontier_at + cell.store_at[slot];
    if (kind.role[slot] == CellKind::Side::unlisted) {
      tables.unlisted_slot[tables.unlisted] = slot;
      tables.unlisted_at[tables.unlisted] =
          layout_.frontier_at + cell.varying[2 + tables.unlisted].at;
      ++tables.unlisted;
    }
    // Grey's tally serves as a byte that is always zero.
    tables.next_at[slot] =
        slot < tables.next_varying ? layout_.frontier_at + next.varying[slot].at : layout_.tally_at;
    if (next.fixed_colour[slot] != grey)
      tables.next_colour[tables.next_fixed++] = next.fixed_colour[slot];
  }
}

Step BeamSteps::prepare(int depth) {
  const Frontier::Cell& cell = frontier_.cells()[depth];
  Step step{{.layout = layout_,
             .few_pieces = pieces_.puzzle.pieces.size() <= 256,
             .break_cost = to_key(options_.break_cost),
             .closes = estimate_.closes(),
             .release = estimate_.release.data(),
             .taking = taking_.data(),
             .pieces_left = static_cast<int>(pieces_.unused.size()) - depth,
             .message_key = chains_.message_keys()},
            lists_[cell.kind]};
  if (!step.lists) {
    step.lists = std::make_shared<CellLists>(pieces_, cell.outward, cell.kind, estimate_.row);
    if (cell.kind.comes_often()) lists_[cell.kind] = step.lists;
  }
  kernels::BeamStep& tables = step.tables;
  tables.candidates = step.lists->candidates();
  tables.listed = step.lists->listed_seams();
  add_own_keys(depth, step);
  add_seams(depth, tables);

  const auto& slots = cell.kind.side_of_slot;
  const std::shared_ptr<const ChainTables> parents = chains_.at(depth);
  for (const int side : parents->message_sides) {
    tables.message_slot[tables.messages++] =
        static_cast<int>(std::ranges::find(slots, side) - slots.begin());
  }
  step.chain = chains_.at(depth + 1);
  return step;
}

}  // namespace e2lab
