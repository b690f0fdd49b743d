// Each kernel on each instruction set, on a board and a beam of the official pieces.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <memory>
#include <numeric>

#include "bench/suites.hpp"
#include "src/beam/guided_beam.hpp"
#include "src/beam/order.hpp"
#include "src/puzzle/pool.hpp"
#include "src/repair/cell_words.hpp"
#include "src/repair/destroy/random.hpp"

namespace e2lab::bench {
namespace {

using kernels::Kernels;
using kernels::RefillMode;

constexpr int blocks = 5;  // of a 16x16 board

struct BoardBench {
  explicit BoardBench(const Kernels& kernels) : table(kernels) {
    pool.assign(instance().unused_pieces(instance().pinned_board()));
  }

  template <class Refill>
  int refill(int size, const Refill& fill) {
    random.sample(slots.data(), static_cast<int>(slots.size()), size);
    board.draw(listed_urn(slots.data(), size), 0, hole);
    const int gain = fill(board.planes(), hole);
    board.restore(hole);
    return gain;
  }
  int refill(int size, RefillMode mode) {
    return refill(
        size, [&](auto& planes, Hole& lifted) { return table.refill(planes, lifted, mode, 1); });
  }

  const Kernels& table;
  Context context{{&instance()}, {&table}};
  WorkBoard board{context, Engine({&table}).run(Recipe().start_alone(), {&instance()}).loop.board,
                  instance().pinned_board()};
  std::vector<std::int16_t> slots = board.free_slots();
  Pool pool{instance(), Rules::legal, table};
  Random random{1};
  Hole hole{};
  const std::uint8_t* conflicts = board.conflicts();
};

/// A hole of random cells in each lane.
struct LanesBench : BoardBench {
  explicit LanesBench(const Kernels& kernels) : BoardBench(kernels) { words.refresh(); }

  int refill_all(int size, RefillMode mode, bool shaped) {
    std::array<kernels::LaneHole, kernels::block> holes;
    std::array<const kernels::LaneHole*, kernels::block> lanes;
    for (int lane = 0; lane < table.lanes; ++lane)
      lanes[lane] =
          &(holes[lane] = {urn_of_free_cells(board, size), random.bits(), 1, words.data()});
    table.refill_lanes({lanes.data(), size, instance().grid.width, shaped, mode}, fills);
    return fills.made[0];
  }

  CellWords words{board};
  kernels::LaneFills fills{};
};

/// States that have used about half of the pieces, and the lists that they choose from.
struct RingBench {
  static constexpr std::size_t states = 256;
  static constexpr std::size_t codes = 1024;
  static constexpr std::uint32_t list_length = 3;

  explicit RingBench(const Kernels& kernels) : table(kernels) {
    Random random(1);
    for (auto& word : used) word = random.bits();
    for (auto& child : made_by) child = random.below(16) << kernels::ring_colour_shift;
    for (auto& entry : entries) entry = random.below(codes);
    for (auto& colour : plane) colour = random.below(16);
    padded.fill(kernels::ring_padding);
    for (std::uint32_t i = 0; i < spans.size(); ++i) {
      spans[i] = {i * kernels::list_slack, list_length};
      for (std::uint32_t k = 0; k < list_length; ++k)
        padded[spans[i].first + k] = kernels::ring_entry(random.below(codes));
    }
    expand();
  }
  int expand() {
    return table.ring_expand(layer, states, {spans.data(), padded.data(), list_length, true},
                             children.data());
  }

  const Kernels& table;
  std::array<std::uint32_t, states * 2 * 8> used{};
  std::array<std::uint32_t, states> made_by{};
  std::array<std::uint32_t, codes + kernels::list_slack> entries{};
  std::array<std::uint32_t, codes> padded{};
  std::array<std::uint8_t, 2 * codes> plane{};
  std::array<kernels::ListSpan, 16> spans{};
  std::array<std::uint32_t, codes + kernels::list_slack> children{};
  std::array<std::uint32_t, codes + kernels::list_slack> out{};
  kernels::RingLayer layer{used.data(), made_by.data(), 8};
};

/// A layer of the guided beam at an inner cell, halfway down the board.
struct BeamBench {
  static constexpr int states = 1024;
  static constexpr int depth = 115;
  static constexpr int room = 1 << 14;

  explicit BeamBench(const Kernels& kernels) : table(kernels) {
    LayerStep stepper(table, layer.record_bytes());
    for (int cell = 0; cell < depth; ++cell) {
      stepper.advance(steps.prepare(cell), layer, states, next);
      std::swap(layer, next);
    }
    for (std::uint32_t i = 0; i < layer.size(); ++i)
      parents.push_back(i << kernels::child_parent_shift);
    next.clear(room);
    listed = list();
    rate();
  }

  int list() {
    const std::uint32_t* first = parents.data();
    return table.beam_list(step.tables, step.lists->passes().front(), layer.from(0), first,
                           first + parents.size(), room / 2, children.data());
  }
  int rate() {
    table.beam_rate(step.tables, step.lists->passes().front(), layer.from(0), children.data(),
                    listed, keys.data());
    return listed;
  }
  int chain() {
    table.beam_chain(own_chain->chain, step.tables.layout, layer.from(0).records,
                     static_cast<int>(layer.size()), worths.data());
    return worths[0];
  }

  const Kernels& table;
  Board pins = instance().pinned_board();
  BeamSteps steps{instance(), pins, fill_order(instance().grid, pins, {}), {}, Random(1)};
  std::shared_ptr<const ChainTables> own_chain = steps.prepare(depth - 1).chain;
  std::array<std::int32_t, states> worths{};
  Step step = steps.prepare(depth);
  Layer layer = steps.root();
  Layer next{layer.record_bytes()};
  std::vector<std::uint32_t> parents;
  std::vector<std::uint32_t> children = std::vector<std::uint32_t>(room);
  std::vector<std::int32_t> keys = std::vector<std::int32_t>(room);
  int listed = 0;
};

template <class Bench>
void add_on_each_table(const std::map<std::string, int (*)(Bench&)>& calls) {
  for (const auto& named : calls) {
    for (const Kernels* table : kernels::available_kernels()) {
      if (std::is_same_v<Bench, LanesBench> && table->lanes == 0) continue;
      add(fmt::format("kernel/{}/{}", named.first, table->name), "calls",
          [table, call = named.second]() -> Work {
            return [call, bench = std::make_shared<Bench>(*table)] {
              constexpr int repeats = 16;
              for (int i = 0; i < repeats; ++i) call(*bench);
              return repeats;
            };
          });
    }
  }
}

}  // namespace

void add_kernel_benchmarks() {
  add_on_each_table<BoardBench>({
      {"rank_cells",
       [](auto& b) {
         kernels::Ranking ranking{};
         b.board.rank(12, b.hole.slot, ranking);
         return ranking.whole;
       }},
      {"list_slots",
       [](auto& b) {
         return b.table.list_slots(b.conflicts, 1, b.board.movable().blocks(), blocks, b.hole.slot);
       }},
      {"refill_6", [](auto& b) { return b.refill(6, RefillMode::greedy); }},
      {"refill_12", [](auto& b) { return b.refill(12, RefillMode::greedy); }},
      {"refill_32", [](auto& b) { return b.refill(32, RefillMode::greedy); }},
      {"refill_jitter_12", [](auto& b) { return b.refill(12, RefillMode::jitter); }},
      {"refill_exact_6", [](auto& b) { return b.refill(6, b.table.refill_exact); }},
      {"rate_candidates",
       [](auto& b) {
         return b.pool.rate(17, packed({7, 0, 0, 9}));
       }},
  });
  add_on_each_table<LanesBench>({
      {"refill_lanes_6", [](auto& b) { return b.refill_all(6, RefillMode::greedy, false); }},
      {"refill_lanes_12", [](auto& b) { return b.refill_all(12, RefillMode::greedy, false); }},
      {"refill_lanes_32", [](auto& b) { return b.refill_all(32, RefillMode::greedy, false); }},
      {"refill_lanes_legal_12", [](auto& b) { return b.refill_all(12, RefillMode::greedy, true); }},
      {"refill_lanes_jitter_12",
       [](auto& b) { return b.refill_all(12, RefillMode::jitter, false); }},
  });
  add_on_each_table<RingBench>({
      {"list_lanes",
       [](auto& b) { return b.table.list_lanes(b.plane.data(), b.codes, 3, true, b.out.data()); }},
      {"list_unused",
       [](auto& b) {
         return b.table.list_unused(b.used.data(), true, b.entries.data(), 48, b.out.data());
       }},
      {"ring_list",
       [](auto& b) {
         return b.table.ring_list(b.plane.data(), &b.plane[b.codes], b.entries.data(), b.codes, 3,
                                  2, b.out.data());
       }},
      {"ring_expand", [](auto& b) { return b.expand(); }},
      {"ring_grow",
       [](auto& b) {
         b.table.ring_grow(b.layer, b.children.data(), b.states, &b.used[b.states * 8]);
         return 0;
       }},
  });
  add_on_each_table<BeamBench>({
      {"beam_list", [](auto& b) { return b.list(); }},
      {"beam_rate", [](auto& b) { return b.rate(); }},
      {"beam_chain", [](auto& b) { return b.chain(); }},
      {"beam_grow",
       [](auto& b) {
         b.table.beam_grow(b.step.tables, b.layer.from(0), b.children.data(), b.keys.data(),
                           std::min(b.listed, b.states), b.next.from(0));
         return 0;
       }},
  });
}

}  // namespace e2lab::bench
