#include "src/exact/search.hpp"

#include <algorithm>

#include "src/beam/guided_beam.hpp"
#include "src/beam/order.hpp"
#include "src/exact/region.hpp"
#include "src/puzzle/score.hpp"
#include "src/util/error.hpp"
#include "src/util/parallel.hpp"

namespace e2lab {
namespace {

Board beam_fill(const Region& region, std::size_t width, const kernels::Kernels& kernels) {
  const Grid grid = region.puzzle->grid;
  GuidedBeam beam(*region.puzzle, region.board,
                  fill_order(grid, region.board, {std::min(grid.width, grid.height) / 3}), {},
                  kernels, Random(1));
  while (beam.cells_left() > 0) beam.advance(width);
  return beam.board(beam.best_by_key(1).front());
}

}  // namespace

ExactSearch::ExactSearch(Ledger ledger, const Machine& machine, std::size_t beam_states)
    : ledger_(std::move(ledger)), region_(ledger_.region()), machine_(machine) {
  const std::size_t cells = std::ranges::count(region_.board, no_piece);
  const std::size_t widest = ledger_.goal == Goal::best ? 2048 : 256;
  const std::size_t width = std::clamp<std::size_t>(beam_states / (cells + 1), 1, widest);
  const Board fill = beam_fill(region_, width, *machine.kernels);
  ledger_.offer(ledger_.goal == Goal::best ? fill : without_breaks(region_, fill),
                Ledger::from_beam);
}

Level& ExactSearch::level(int allowance) {
  return levels_.try_emplace(allowance, region_, allowance, machine_).first->second;
}

bool ExactSearch::answered() const {
  const std::scoped_lock lock(mutex_);
  return ledger_.complete() || (ledger_.goal == Goal::first && ledger_.filled());
}

double ExactSearch::outlook() {
  if (answered()) return 0;
  Level& last = level(ledger_.goal == Goal::best ? ledger_.breaks() - 1 : 0);
  last.plan();
  const TreeSize size = last.size();
  return ledger_.goal == Goal::first ? size.nodes / std::max(size.fills, 1.0) : size.nodes;
}

void ExactSearch::run(const Options& options) {
  for (int allowance = 0; !answered() && !spent(options); ++allowance) {
    if (allowance >= (ledger_.goal == Goal::best ? ledger_.breaks() : 1)) return;
    if (allowance < ledger_.least_breaks()) continue;
    if (!level(allowance).searchable() || !options.begin(allowance, level(allowance).size()))
      return;
    search_level(allowance, options);
  }
}

void ExactSearch::repeat(int allowance, std::size_t part) {
  search_level(allowance, {.shard = part, .shards = SIZE_MAX});
}

void ExactSearch::search_level(int allowance, const Options& options) {
  Level& searched = level(allowance);
  const std::size_t parts = searched.cut();
  std::vector<std::size_t> pending;
  {
    const std::scoped_lock lock(mutex_);
    const Ledger::LevelCount& counts =
        ledger_.levels.try_emplace(allowance, Ledger::LevelCount{parts}).first->second;
    if (counts.parts != parts)
      refuse("the search was cut into {} parts before, and now into {}", counts.parts, parts);
    own_parts_ = 0;
    for (std::size_t part = 0; part < parts; ++part) {
      if (part % options.shards != options.shard) continue;
      ++own_parts_;
      if (!counts.begun.contains(part) || !counts.begun.at(part).whole) pending.push_back(part);
    }
    allowance_ = allowance;
    estimated_part_nodes_ = searched.size().nodes / static_cast<double>(parts);
  }
  found_in_ = SIZE_MAX;
  std::atomic<std::size_t> next = 0;
  for_each_chunk(searched.most_walkers(), [&](std::size_t /*thread*/) {
    Level::Walker walker(searched);
    for (std::size_t i = next++; i < pending.size() && pending[i] < found_in_ && !spent(options);
         i = next++)
      search_part(walker, allowance, pending[i], options);
  });
}

void ExactSearch::search_part(Level::Walker& walker, int allowance, std::size_t part,
                              const Options& options) {
  const int turns = levels_.at(allowance).turns();
  PartCount before;
  {
    const std::scoped_lock lock(mutex_);
    before = ledger_.levels[allowance].begun[part];
  }
  PartCount count;
  const auto found = [&](const Board& fill) {
    if (count.solutions == 0) {
      if (!is_legal(ledger_.puzzle, fill) || region_.breaks_in(fill) > allowance)
        throw std::logic_error("an exact search's fill failed the canonical check");
      const std::scoped_lock lock(mutex_);
      ledger_.offer(fill, static_cast<std::int64_t>(part));
      if (stops_at_a_fill()) found_in_ = std::min<std::size_t>(found_in_, part);
    }
    count.solutions += turns;
    count.up_to_turns += turns > 1 || region_.is_first_of_its_turns(fill) ? 1 : 0;
    if (ledger_.goal == Goal::all && count.solutions > before.solutions) {
      const std::scoped_lock lock(mutex_);
      for (int turn = 0; turn < turns; ++turn)
        options.solution(turned_board(ledger_.puzzle.grid, fill, turn * 4 / turns));
    }
    // Where fills are dense, a stop cannot wait for the walk to ask.
    return !stops_at_a_fill() && (count.solutions % 1024 != 0 || !spent(options));
  };
  const Level::Walker::Outcome outcome = walker.search(part, found, [&](std::uint64_t nodes) {
    nodes_ += nodes - std::exchange(count.nodes, nodes);
    return spent(options) || part > found_in_;
  });
  nodes_ += outcome.nodes - std::exchange(count.nodes, outcome.nodes);
  count.whole = outcome.whole;

  const std::scoped_lock lock(mutex_);
  if (count.whole || count.solutions >= before.solutions)
    ledger_.levels[allowance].begun[part] = count;
  if (!ledger_.filled())
    ledger_.offer(without_breaks(region_, outcome.deepest), static_cast<std::int64_t>(part));
}

Ledger ExactSearch::ledger() const {
  const std::scoped_lock lock(mutex_);
  return ledger_;
}

ExactSearch::Status ExactSearch::status() const {
  const std::scoped_lock lock(mutex_);
  if (!ledger_.levels.contains(allowance_) || own_parts_ == 0) return {};
  // The sampled estimate counts as this many parts, so that those that are done soon outweigh it.
  constexpr double prior = 4;
  double nodes = 0;
  double done = 0;
  for (const auto& [number, count] : ledger_.levels.at(allowance_).begun) {
    nodes += count.whole ? static_cast<double>(count.nodes) : 0;
    done += count.whole ? 1 : 0;
  }
  const double each = (nodes + prior * estimated_part_nodes_) / (done + prior);
  const auto parts = static_cast<double>(own_parts_);
  return {allowance_, nodes_, each * parts, each * std::max(parts - done, 0.0)};
}

}  // namespace e2lab
