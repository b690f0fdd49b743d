#include "src/beam/stage.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "src/util/parallel.hpp"

namespace e2lab {

namespace {

constexpr std::size_t tile_width = 1024;
constexpr std::size_t tiles_a_wave = 128;
constexpr std::size_t most_waves = 16;
constexpr std::size_t most_tries = 3;

double real(std::size_t count) { return static_cast<double>(count); }

std::size_t widest_of(std::span<const PlannedStep> plan) {
  return std::ranges::max_element(plan, {}, &PlannedStep::width)->width;
}

}  // namespace

void Stage::plan(BeamSteps& steps, int depth, const Layer& layer,
                 std::span<const std::size_t> widths) {
  // A pilot is small beside the work and the memory of the stage, but large enough to be typical.
  constexpr std::size_t least = 1024;
  const std::size_t widest = std::ranges::max(widths);
  constexpr std::size_t part = 64;
  const std::size_t wanted = std::min(
      layer.size() * std::min(widest / part, widths.back() / 8) / widest, layer.size() / part);
  pilot_.sample(layer, std::min(layer.size(), std::max(wanted, least)));
  const double share = real(pilot_.size()) / real(layer.size());
  pilot_step_.forget();  // a stage that was given up must leave no trace
  plan_.clear();
  scales_.clear();
  for (const std::size_t width : widths) {
    Step step = steps.prepare(depth++);
    const auto pilot_width = static_cast<std::size_t>(std::max(1.0, share * real(width)));
    const Cut cut = pilot_step_.advance(step, pilot_, pilot_width, pilot_next_);
    std::swap(pilot_, pilot_next_);
    scales_.push_back(pilot_step_.mean_key() - cut.key);
    plan_.push_back({std::move(step), cut, width});
  }
  expected_ = std::min(widths.back(), static_cast<std::size_t>(real(pilot_.size()) / share));
}

// A sample misses the rare states that have most descendants, so a pilot's cuts are too low.
void Stage::correct_cuts(double share) {
  // A cut also thins the layers after it, so each moves only part of the way.
  constexpr double damping = 0.5;
  for (std::size_t depth = 0; depth < plan_.size(); ++depth) {
    PlannedStep& planned = plan_[depth];
    if (planned.cut.key == lowest_key) continue;
    const double wanted = real(planned.width);
    // 2 (r - 1) / (r + 1) is close to ln r, is bounded, and rounds alike on every machine.
    const double seen = real(made_[depth]) / share;
    planned.cut.key +=
        static_cast<std::int32_t>(damping * scales_[depth] * 2 * (seen - wanted) / (seen + wanted));
  }
}

// Dropping the states that come last would lose good ones, and these come in families.
void Stage::make_room(Layer& next, Stretch& stretch) {
  const std::size_t wanted = std::min(plan_.back().width * 7 / 8, stretch.size * 7 / 8);
  const std::span keys(stored_keys_.data(), stretch.size);
  std::vector<std::int32_t> ranked(keys.begin(), keys.end());
  std::nth_element(ranked.begin(), ranked.begin() + static_cast<std::ptrdiff_t>(wanted),
                   ranked.end(), std::greater{});
  const std::int32_t least = plan_.back().cut.key =
      std::max(plan_.back().cut.key, ranked[wanted] + 1);
  std::size_t kept = 0;
  for (std::size_t i = 0; i < stretch.size; ++i) {
    if (keys[i] < least) continue;
    if (kept < i) {
      next.copy(kept, next.from(i), 1);
      keys[kept] = keys[i];
      stretch.parents[kept] = stretch.parents[i];
      std::copy_n(&stretch.codes[i * stretch.steps], stretch.steps,
                  &stretch.codes[kept * stretch.steps]);
    }
    ++kept;
  }
  stretch.size = kept;
}

bool Stage::carry_tile(const Layer& layer, std::size_t number, Cargo& cargo,
                       const std::function<bool()>& relieve) {
  const std::size_t first = layer.size() * number / tiles_;
  const std::size_t end = layer.size() * (number + 1) / tiles_;
  std::unique_ptr<Tile> tile = spare_tiles_.borrow(kernels_);
  const bool whole = tile->carry(plan_, layer, first, end - first, cargo, relieve);
  spare_tiles_.give_back(std::move(tile));
  return whole;
}

void Stage::carry_alone(const Layer& layer, std::size_t number, Layer& next, Stretch& stretch) {
  Cargo cargo(layer.record_bytes());
  const auto store = [&] {
    const std::size_t held = cargo.states.size();
    while (stretch.size + held > room_for(plan_.back().width)) make_room(next, stretch);
    cargo.unload(next, stretch, stored_keys_.data(),
                 std::exchange(stretch.size, stretch.size + held));
    return true;
  };
  carry_tile(layer, number, cargo, store);
  store();
  std::ranges::transform(made_, cargo.made, made_.begin(), std::plus{});
}

std::size_t Stage::carry_tiles(const Layer& layer, std::span<const std::size_t> numbers,
                               Layer& next, Stretch& stretch,
                               const std::function<bool()>& give_up) {
  struct Carried {
    std::unique_ptr<Cargo> cargo;
    bool whole = false;
    std::size_t unloaded = 0;
    std::size_t waiting = 0;
    std::optional<std::size_t> rest_at;
  };
  std::vector<Carried> carried(numbers.size());
  const std::size_t room = room_for(plan_.back().width);
  std::atomic<bool> halted = false;
  std::atomic<std::size_t> placed = 0;
  std::atomic<std::size_t> waiting = 0;  // the states in rich tiles whose turn has not come
  // A tile whose turn has come knows where its states go, and need not hold them. The others share
  // an allowance; past it, a tile stops and is carried again in its turn.
  const auto relieve = [&](std::size_t i) {
    Carried& rich = carried[i];
    const std::size_t held = rich.cargo->states.size();
    if (placed != i)
      return (waiting += held - std::exchange(rich.waiting, held)) <= room / 4 && !halted;
    const std::size_t at = stretch.size + rich.unloaded;
    if (at + held > room) {
      halted = true;
      return false;
    }
    rich.cargo->unload(next, stretch, stored_keys_.data(), at);
    rich.unloaded += held;
    return true;
  };
  const auto carry = [&](std::size_t i) {
    if (halted || give_up()) return;
    Carried& own = carried[i];
    if (!own.cargo) own.cargo = spare_cargoes_.borrow(layer.record_bytes());
    own.whole = carry_tile(layer, numbers[i], *own.cargo, [&] { return relieve(i); });
  };
  const auto place = [&](std::size_t i) {
    Carried& own = carried[i];
    if (!own.whole) carry(i);
    const std::size_t at = stretch.size + own.unloaded;
    if (halted || !own.whole || at + own.cargo->states.size() > room) return halted.store(true);
    own.rest_at = at;
    stretch.size = at + own.cargo->states.size();
    std::ranges::transform(made_, own.cargo->made, made_.begin(), std::plus{});
    ++placed;
  };
  const auto store = [&](std::size_t i) {
    Carried& own = carried[i];
    if (own.rest_at) own.cargo->unload(next, stretch, stored_keys_.data(), *own.rest_at);
    waiting -= own.waiting;
    if (own.cargo) spare_cargoes_.give_back(std::move(own.cargo));
  };
  pipe_chunks(carried.size(), carry, place, store);
  return placed;
}

bool Stage::carry_layer(const Layer& layer, Layer& next, Stretch& stretch,
                        const std::function<bool()>& give_up) {
  // Each wave is spread over the whole layer, and corrects the cuts for the next.
  const std::size_t waves = std::clamp<std::size_t>(tiles_ / tiles_a_wave, 1, most_waves);
  stretch.size = 0;
  for (std::size_t wave = 0; wave < waves; ++wave) {
    std::vector<std::size_t> numbers;
    for (std::size_t number = wave; number < tiles_; number += waves) numbers.push_back(number);
    made_.assign(plan_.size(), 0);
    for (std::span left(numbers); !left.empty(); left = left.subspan(1)) {
      left = left.subspan(carry_tiles(layer, left, next, stretch, give_up));
      if (left.empty()) break;
      if (give_up()) return false;
      make_room(next, stretch);
      carry_alone(layer, left.front(), next, stretch);
    }
    correct_cuts(real(numbers.size()) / real(tiles_));
  }
  return true;
}

std::optional<Stretch> Stage::run(const Layer& layer, Layer& next,
                                  const std::function<bool()>& give_up) {
  tiles_ = std::min(layer.size(), chunks_of(std::max(layer.size(), widest_of(plan_)), tile_width));
  const std::size_t room = room_for(plan_.back().width);
  next.clear(room);
  stored_keys_ = Buffer<std::int32_t>(room);
  Stretch stretch(static_cast<int>(plan_.size()), room);
  // If the cuts were far too high, little work was lost, and the corrected ones get a try.
  for (std::size_t enough = expected_ / 4, tries = 0; stretch.size <= enough && tries < most_tries;
       ++tries, enough /= 4) {
    if (!carry_layer(layer, next, stretch, give_up)) return std::nullopt;
  }
  next.resize(stretch.size);
  return stretch;
}

}  // namespace e2lab
