#include "src/beam/steps.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "src/util/error.hpp"

namespace e2lab {
namespace {

constexpr int shaken_cells = 16;

/// Close to normal: the sum of four uniform bytes, scaled.
std::int32_t draw_key(Random& random, double deviation) {
  const std::uint64_t bits = random.bits();
  const auto sum =
      static_cast<int>((bits & 255) + (bits >> 8 & 255) + (bits >> 16 & 255) + (bits >> 24 & 255));
  return static_cast<std::int32_t>(key_unit * deviation * ((sum - 510) / 147.8));
}

/// Listed seams go to the last slots. The others take the rest in order: the side toward the next
/// cell, the other open sides, seams, and the rim.
CellKind kind_of(const std::array<CellKind::Side, 4>& role, const Sides& fixed, int toward_next) {
  const auto rank = [&](int side) {
    constexpr std::array ranks = {5, 2, 3, 1, 4};
    return std::pair(side == toward_next ? 0 : ranks[static_cast<std::size_t>(role[side])],
                     role[side] == CellKind::Side::listed ? -side : side);
  };
  CellKind kind{{0, 1, 2, 3}};
  std::ranges::sort(kind.side_of_slot, {}, rank);
  for (int slot = 0; slot < 4; ++slot) {
    kind.role[slot] = role[kind.side_of_slot[slot]];
    kind.fixed_colour[slot] = fixed[kind.side_of_slot[slot]];
  }
  return kind;
}

}  // namespace

BeamSteps::BeamSteps(const Puzzle& puzzle, const Board& start, const std::vector<int>& order,
                     const BeamOptions& options, Random random)
    : puzzle_(puzzle), options_(options), random_(random) {
  const int colours = puzzle.colours() + 1;
  root_unused_.resize(colours);
  root_open_.resize(colours);
  find_placements(start);
  for (const double price : prices_of(puzzle, options.prices))
    prices_.insert(prices_.end(), 4, to_key(price));

  std::vector<bool> in_order(start.size());
  for (const int cell : order) in_order[cell] = true;
  int left_open = 0;  // sides that face an empty cell outside `order` stay open to the end
  for (int cell = 0; cell < puzzle.grid.cells(); ++cell) {
    for (int side = 0; side < 4; ++side) {
      const int other = puzzle.grid.neighbour(cell, side);
      if (other < 0 || start[other] != no_piece) continue;
      if (start[cell] != no_piece) ++root_open_[puzzle.sides(start[cell])[side]];
      if (in_order[cell] && !in_order[other]) ++left_open;
    }
  }

  const int frontier = describe_cells(start, order, 0);
  const int most_unused = std::ranges::max(root_unused_);
  estimate_.emplace(most_unused, std::ranges::max(root_open_) + frontier + left_open + 1,
                    options_.slack, options_.focus);
  common_.row = estimate_->row;
  common_.wide_tally = (most_unused + 1) * estimate_->row > 0xFFFF;
  common_.few_pieces = puzzle.pieces.size() <= 256;
  common_.tally_at = 4 * static_cast<int>(root_available_.size());
  const int frontier_at = common_.tally_at + colours * (common_.wide_tally ? 4 : 2);
  common_.record_bytes = static_cast<std::size_t>(frontier_at + frontier + 31) / 32 * 32;
  common_.break_cost = to_key(options_.break_cost);
  common_.level_key = to_key(options_.foresight * nats_a_level);
  common_.closes = estimate_->closes();
  common_.release = estimate_->release.data();
  invariant(describe_cells(start, order, frontier_at) == frontier &&
                root_available_.size() * 32 >= puzzle.pieces.size(),
            "a record holds a bit for each piece, and the colours of its frontier");
  tabulate_taking();
}

// Equal pieces are offered one at a time, and equal rotations once, or copies would fill the beam.
void BeamSteps::find_placements(const Board& start) {
  root_available_.resize(std::max<std::size_t>(8, (puzzle_.pieces.size() + 63) / 64 * 2));
  next_twin_.assign(puzzle_.pieces.size(), -1);
  std::map<Sides, int> latest_copy;
  for (const int piece : puzzle_.unused_pieces(start)) {
    const Sides& base = puzzle_.pieces[piece];
    const auto [copy, first] = latest_copy.try_emplace(smallest_turn(base), piece);
    if (first) {
      root_available_[piece / 32] |= 1U << (piece % 32);
    } else {
      next_twin_[std::exchange(copy->second, piece)] = piece;
    }
    for (int turns = 0; turns < 4 && (turns == 0 || turned(base, turns) != base); ++turns)
      placements_[grey_sides(turned(base, turns))].push_back(code_of(piece, turns));
    for (const Colour colour : base) root_unused_[colour] += colour == grey ? 0 : 1;
  }
}

int BeamSteps::describe_cells(const Board& start, const std::vector<int>& order, int frontier_at) {
  const Grid grid = puzzle_.grid;
  std::vector<int> depth_of(grid.cells(), -1);
  for (int depth = 0; depth < std::ssize(order); ++depth) depth_of[order[depth]] = depth;
  const auto varies = [&](int depth, int side) {
    const int other = grid.neighbour(order[depth], side);
    return other >= 0 && depth_of[other] >= 0 && depth_of[other] < depth;
  };
  // The first byte takes the colours that no cell will ask for.
  int bytes = 1;
  std::vector<int> vacant;
  std::vector<std::array<int, 4>> stored(order.size());  // by side; -1 if it is carried
  // One more than the cells: the last step prepares for a cell that faces nothing.
  cells_.assign(order.size() + 1, {});
  for (int depth = 0; depth < std::ssize(order); ++depth) {
    Cell& cell = cells_[depth];
    cell.outward = grid.outward_sides(order[depth]);
    std::array<CellKind::Side, 4> role{};
    Sides fixed{};
    int toward_next = -1;
    for (int side = 0; side < 4; ++side) {
      const int other = grid.neighbour(order[depth], side);
      if (other < 0) {
        role[side] = CellKind::Side::outward;
      } else if (start[other] != no_piece) {
        role[side] = CellKind::Side::fixed;
        fixed[side] = puzzle_.sides(start[other])[opposite(side)];
      } else if (varies(depth, side)) {
        role[side] = cell.varying.size() < 2 ? CellKind::Side::listed : CellKind::Side::unlisted;
        const int at = stored[depth_of[other]][opposite(side)];
        cell.varying.push_back({side, at, depth_of[other]});
        if (at >= 0) vacant.push_back(at);
      } else {
        role[side] = CellKind::Side::open;
        if (depth_of[other] > depth) cell.later_neighbours.push_back(depth_of[other]);
        if (depth_of[other] != depth + 1) continue;
        int seam = 0;
        for (int earlier = 0; earlier < opposite(side); ++earlier)
          seam += varies(depth + 1, earlier) ? 1 : 0;
        if (seam < 2) std::tie(toward_next, cell.carried) = std::pair(side, seam);
      }
    }
    cell.kind = kind_of(role, fixed, toward_next);
    for (int slot = 0; slot < 4 && cell.kind.role[slot] == CellKind::Side::open; ++slot) {
      const int side = cell.kind.side_of_slot[slot];
      int at = side == toward_next ? -1 : frontier_at;
      if (at >= 0 && depth_of[grid.neighbour(order[depth], side)] >= 0) {
        if (vacant.empty()) vacant.push_back(frontier_at + bytes++);
        at = vacant.back();
        vacant.pop_back();
      }
      cell.store_at[slot] = stored[depth][side] = at;
    }
  }
  return bytes;
}

// A tally never goes below zero, so a change can borrow from the rest of its word.
void BeamSteps::add_to_tally(std::uint8_t* record, int colour, std::int64_t change) const {
  const int at = common_.tally_at + colour * (common_.wide_tally ? 4 : 2);
  reinterpret_cast<std::uint64_t*>(record)[at / 8] += static_cast<std::uint64_t>(change)
                                                      << (at % 8 * 8);
}

void BeamSteps::tabulate_taking() {
  const std::size_t bytes = common_.record_bytes;
  taking_ = Buffer<std::uint8_t>(puzzle_.pieces.size() * bytes);
  std::fill_n(taking_.data(), puzzle_.pieces.size() * bytes, 0);
  for (std::size_t piece = 0; piece < puzzle_.pieces.size(); ++piece) {
    std::uint8_t* record = &taking_[piece * bytes];
    auto* words = reinterpret_cast<std::uint64_t*>(record);
    words[piece / 64] -= std::uint64_t{1} << (piece % 64);
    if (const int twin = next_twin_[piece]; twin >= 0)
      words[twin / 64] += std::uint64_t{1} << (twin % 64);
    for (const Colour colour : puzzle_.pieces[piece]) {
      if (colour != grey) add_to_tally(record, colour, -common_.row);
    }
  }
  common_.taking = taking_.data();
}

Layer BeamSteps::root() const {
  Layer layer(common_.record_bytes);
  layer.resize(1);
  const kernels::BeamLayer state = layer.from(0);
  for (std::int32_t* plane : state.keys) *plane = 0;
  *state.facing = 0;
  std::memset(state.records, 0, common_.record_bytes);
  std::memcpy(state.records, root_available_.data(), 4 * root_available_.size());
  std::vector<int> open = root_open_;
  for (const Colour colour : cells_[0].kind.fixed_colour) --open[colour];
  for (int colour = 1; colour < std::ssize(open); ++colour) {
    invariant(open[colour] >= 0 && open[colour] < common_.row,
              "open sides fit their part of a tally");
    add_to_tally(state.records, colour, root_unused_[colour] * common_.row + open[colour]);
  }
  return layer;
}

void BeamSteps::add_own_keys(int depth, Step& step) {
  const std::size_t codes = 4 * puzzle_.pieces.size();
  // Each step sees another window of one table.
  constexpr int windows = 4096;
  if (!noise_) {
    noise_ = std::make_shared<std::vector<std::int32_t>>(codes + windows);
    for (std::int32_t& key : *noise_) key = draw_key(random_, options_.noise);
  }
  Random ahead = random_;
  ahead.skip(depth);
  step.noise = noise_;
  step.tables.noise = noise_->data() + ahead.below(windows);
  const bool shakes = options_.shake > 0 && depth < shaken_cells;
  if (!shakes && prices_.empty()) return;

  auto keys =
      std::make_shared<std::vector<std::int32_t>>(step.tables.noise, step.tables.noise + codes);
  std::ranges::transform(prices_, *keys, keys->begin(), std::plus());
  if (shakes) {
    // Each depth has its own part of the stream, past the numbers that choose the windows.
    ahead = random_;
    ahead.skip(cells_.size() + depth * codes);
    for (std::int32_t& key : *keys) key += draw_key(ahead, options_.shake);
  }
  step.tables.noise = keys->data();
  step.noise = std::move(keys);
}

Step BeamSteps::prepare(int depth) {
  const Cell& cell = cells_[depth];
  const CellKind& kind = cell.kind;
  Step step{common_, lists_[kind]};
  if (!step.lists) {
    step.lists = std::make_shared<CellLists>(puzzle_, placements_[cell.outward], kind, common_.row);
    if (kind.comes_often()) lists_[kind] = step.lists;
  }
  add_own_keys(depth, step);
  if (options_.foresight > 0) add_looks(depth, step);

  kernels::BeamStep& tables = step.tables;
  tables.candidates = step.lists->candidates();
  tables.listed = step.lists->listed_seams();
  tables.outward_second = kind.role[2] == CellKind::Side::outward;
  tables.carried = cell.carried;
  const Cell& next = cells_[depth + 1];
  tables.next_varying = static_cast<int>(next.varying.size());
  for (int slot = 0; slot < 4; ++slot) {
    const bool open = kind.role[slot] == CellKind::Side::open;
    tables.gain[slot] = open ? estimate_->opens.data() : tables.closes;
    tables.opens += open ? 1 : 0;
    tables.store_at[slot] = cell.store_at[slot];
    if (kind.role[slot] == CellKind::Side::unlisted) {
      tables.unlisted_slot[tables.unlisted] = slot;
      tables.unlisted_at[tables.unlisted] = cell.varying[2 + tables.unlisted].at;
      ++tables.unlisted;
    }
    // Grey's tally serves as a byte that is always zero.
    tables.next_at[slot] = slot < tables.next_varying ? next.varying[slot].at : tables.tally_at;
    if (next.kind.role[slot] == CellKind::Side::fixed)
      tables.next_colour[tables.next_fixed++] = next.kind.fixed_colour[slot];
  }
  return step;
}

}  // namespace e2lab
