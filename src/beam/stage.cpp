#include "src/beam/stage.hpp"

#include <algorithm>
#include <atomic>

#include "src/util/parallel.hpp"

namespace e2lab {

namespace {

constexpr std::size_t sub_beam_width = 1024;
constexpr std::size_t sub_beams_a_wave = 128;
constexpr std::size_t most_waves = 16;
constexpr std::size_t most_tries = 3;

double real(std::size_t count) { return static_cast<double>(count); }

std::size_t widest_of(std::span<const PlannedStep> plan) {
  return std::ranges::max_element(plan, {}, &PlannedStep::width)->width;
}

}  // namespace

void Stage::plan(BeamSteps& steps, int depth, const Layer& layer,
                 std::span<const std::size_t> widths) {
  // A pilot is small beside the work and the memory of the stage.
  const std::size_t widest = std::ranges::max(widths);
  constexpr std::size_t part = 64;
  const std::size_t wanted = std::min(
      layer.size() * std::min(widest / part, widths.back() / 8) / widest, layer.size() / part);
  pilot_.sample(layer, std::min(layer.size(), std::max(wanted, least_pilot)));
  const double share = real(pilot_.size()) / real(layer.size());
  pilot_step_.forget();  // a stage that was stopped must leave no trace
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
void Stage::make_room(Layer& next, Origins& origins) {
  const std::size_t wanted = std::min(plan_.back().width * 7 / 8, origins.size * 7 / 8);
  const std::span keys(stored_keys_.data(), origins.size);
  std::vector<std::int32_t> ranked(keys.begin(), keys.end());
  std::nth_element(ranked.begin(), ranked.begin() + static_cast<std::ptrdiff_t>(wanted),
                   ranked.end(), std::greater{});
  const std::int32_t least = plan_.back().cut.key =
      std::max(plan_.back().cut.key, ranked[wanted] + 1);
  std::size_t kept = 0;
  for (std::size_t i = 0; i < origins.size; ++i) {
    if (keys[i] < least) continue;
    if (kept < i) {
      next.copy(kept, next.from(i), 1);
      keys[kept] = keys[i];
      origins.parents[kept] = origins.parents[i];
      std::copy_n(&origins.codes[i * origins.steps], origins.steps,
                  &origins.codes[kept * origins.steps]);
    }
    ++kept;
  }
  origins.size = kept;
}

bool Stage::run_sub_beam(const Layer& layer, std::size_t number, SubBeamOutput& output,
                         const std::function<bool()>& flush) {
  const std::size_t first = layer.size() * number / sub_beams_;
  const std::size_t end = layer.size() * (number + 1) / sub_beams_;
  std::unique_ptr<SubBeam> sub_beam = spare_sub_beams_.borrow(kernels_);
  const bool whole = sub_beam->run(plan_, layer, first, end - first, output, flush);
  spare_sub_beams_.give_back(std::move(sub_beam));
  return whole;
}

void Stage::run_alone(const Layer& layer, std::size_t number, Layer& next, Origins& origins) {
  SubBeamOutput output(layer.record_bytes());
  const auto store = [&] {
    const std::size_t held = output.size();
    while (origins.size + held > room_for(plan_.back().width)) make_room(next, origins);
    output.store_in(next, origins, stored_keys_.data(),
                    std::exchange(origins.size, origins.size + held));
    return true;
  };
  run_sub_beam(layer, number, output, store);
  store();
  std::ranges::transform(made_, output.made, made_.begin(), std::plus{});
}

std::size_t Stage::run_in_parallel(const Layer& layer, std::span<const std::size_t> numbers,
                                   Layer& next, Origins& origins, const Stop& stop) {
  struct Part {
    std::unique_ptr<SubBeamOutput> output;
    bool whole = false;
    std::size_t stored = 0;
    std::size_t waiting = 0;
    std::optional<std::size_t> rest_at;
  };
  std::vector<Part> parts(numbers.size());
  const std::size_t room = room_for(plan_.back().width);
  std::atomic<bool> halted = false;
  std::atomic<std::size_t> placed = 0;
  std::atomic<std::size_t> waiting = 0;  // the states in large outputs whose turn has not come
  // A sub-beam whose turn has come knows where its states go, and need not hold them. The others
  // share an allowance; past it, a sub-beam stops and runs again in its turn.
  const auto flush = [&](std::size_t i) {
    Part& own = parts[i];
    const std::size_t held = own.output->size();
    if (placed != i)
      return (waiting += held - std::exchange(own.waiting, held)) <= room / 4 && !halted;
    const std::size_t at = origins.size + own.stored;
    if (at + held > room) {
      halted = true;
      return false;
    }
    own.output->store_in(next, origins, stored_keys_.data(), at);
    own.stored += held;
    return true;
  };
  const auto run = [&](std::size_t i) {
    if (halted || stop.requested()) return;
    Part& own = parts[i];
    if (!own.output) own.output = spare_outputs_.borrow(layer.record_bytes());
    own.output->home.reset();
    if (placed == i) own.output->home = {&next, origins.size, room};
    own.whole = run_sub_beam(layer, numbers[i], *own.output, [&] { return flush(i); });
  };
  const auto place = [&](std::size_t i) {
    Part& own = parts[i];
    if (!own.whole) run(i);
    const std::size_t at = origins.size + own.stored;
    if (halted || !own.whole || at + own.output->size() > room) return halted.store(true);
    own.rest_at = at;
    origins.size = at + own.output->size();
    std::ranges::transform(made_, own.output->made, made_.begin(), std::plus{});
    ++placed;
  };
  const auto store = [&](std::size_t i) {
    Part& own = parts[i];
    if (own.rest_at) own.output->store_in(next, origins, stored_keys_.data(), *own.rest_at);
    waiting -= own.waiting;
    if (own.output) spare_outputs_.give_back(std::move(own.output));
  };
  pipe_chunks(parts.size(), run, place, store);
  return placed;
}

bool Stage::run_waves(const Layer& layer, Layer& next, Origins& origins, const Stop& stop) {
  // Each wave is spread over the whole layer, and corrects the cuts for the next.
  const std::size_t waves = std::clamp<std::size_t>(sub_beams_ / sub_beams_a_wave, 1, most_waves);
  origins.size = 0;
  for (std::size_t wave = 0; wave < waves; ++wave) {
    std::vector<std::size_t> numbers;
    for (std::size_t number = wave; number < sub_beams_; number += waves) numbers.push_back(number);
    made_.assign(plan_.size(), 0);
    for (std::span left(numbers); !left.empty(); left = left.subspan(1)) {
      left = left.subspan(run_in_parallel(layer, left, next, origins, stop));
      if (left.empty()) break;
      if (stop.requested()) return false;
      make_room(next, origins);
      run_alone(layer, left.front(), next, origins);
    }
    correct_cuts(real(numbers.size()) / real(sub_beams_));
  }
  return true;
}

std::optional<Origins> Stage::run(const Layer& layer, Layer& next, const Stop& stop) {
  sub_beams_ =
      std::min(layer.size(), chunks_of(std::max(layer.size(), widest_of(plan_)), sub_beam_width));
  const std::size_t room = room_for(plan_.back().width);
  next.clear(room);
  stored_keys_ = Buffer<std::int32_t>(room);
  Origins origins(static_cast<int>(plan_.size()), room);
  // If the cuts were far too high, little work was lost, and the corrected ones get a try.
  for (std::size_t enough = expected_ / 4, tries = 0; origins.size <= enough && tries < most_tries;
       ++tries, enough /= 4) {
    if (!run_waves(layer, next, origins, stop)) return std::nullopt;
  }
  next.resize(origins.size);
  return origins;
}

}  // namespace e2lab
