#include "src/beam/stretch.hpp"

#include <algorithm>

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

void Stretch::plan(BeamSteps& steps, int depth, const Layer& layer,
                   std::span<const std::size_t> widths) {
  // A pilot is small beside the work and the memory of the stretch.
  const std::size_t widest = std::ranges::max(widths);
  constexpr std::size_t part = 64;
  const std::size_t wanted = std::min(
      layer.size() * std::min(widest / part, widths.back() / 8) / widest, layer.size() / part);
  pilot_.sample(layer, std::min(layer.size(), std::max(wanted, least_pilot)));
  const double share = real(pilot_.size()) / real(layer.size());
  pilot_step_.forget();  // a stretch that was stopped must leave no trace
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
void Stretch::correct_cuts(double share, std::span<const std::size_t> made) {
  // A cut also thins the layers after it, so each moves only part of the way.
  constexpr double damping = 0.5;
  for (std::size_t depth = 0; depth < plan_.size(); ++depth) {
    PlannedStep& planned = plan_[depth];
    if (planned.cut.key == lowest_key) continue;
    const double wanted = real(planned.width);
    // 2 (r - 1) / (r + 1) is close to ln r, is bounded, and rounds alike on every machine.
    const double seen = real(made[depth]) / share;
    planned.cut.key +=
        static_cast<std::int32_t>(damping * scales_[depth] * 2 * (seen - wanted) / (seen + wanted));
  }
}

// Dropping the states that come last would lose good ones, and these come in families.
void Stretch::make_room(StretchWork& work) {
  Origins& origins = work.origins;
  const std::size_t wanted = std::min(plan_.back().width * 7 / 8, origins.size * 7 / 8);
  const std::span keys(work.keys.data(), origins.size);
  std::vector<std::int32_t> ranked(keys.begin(), keys.end());
  std::nth_element(ranked.begin(), ranked.begin() + static_cast<std::ptrdiff_t>(wanted),
                   ranked.end(), std::greater{});
  const std::int32_t least = plan_.back().cut.key =
      std::max(plan_.back().cut.key, ranked[wanted] + 1);
  std::size_t kept = 0;
  for (std::size_t i = 0; i < origins.size; ++i) {
    if (keys[i] < least) continue;
    if (kept < i) {
      work.next.copy(kept, work.next.from(i), 1);
      keys[kept] = keys[i];
      origins.parents[kept] = origins.parents[i];
      std::copy_n(&origins.codes[i * origins.steps], origins.steps,
                  &origins.codes[kept * origins.steps]);
    }
    ++kept;
  }
  origins.size = kept;
}

void Stretch::run_alone(StretchWork& work, std::size_t number) {
  SubBeamOutput output(work.layer.record_bytes());
  const auto store = [&] {
    std::size_t& stored = work.origins.size;
    while (stored + output.size() > work.room) make_room(work);
    work.store(output, std::exchange(stored, stored + output.size()));
    return true;
  };
  work.run(number, output, store);
  store();
  work.count(output);
}

bool Stretch::run_waves(StretchWork& work, const Stop& stop) {
  // Each wave is spread over the whole layer, and corrects the cuts for the next.
  const std::size_t waves =
      std::clamp<std::size_t>(work.sub_beams / sub_beams_a_wave, 1, most_waves);
  work.origins.size = 0;
  for (std::size_t wave = 0; wave < waves; ++wave) {
    std::vector<std::size_t> numbers;
    for (std::size_t number = wave; number < work.sub_beams; number += waves)
      numbers.push_back(number);
    work.made.assign(plan_.size(), 0);
    for (std::span left(numbers); !left.empty(); left = left.subspan(1)) {
      left = left.subspan(Convoy(work, left, stop).travel());
      if (left.empty()) break;
      if (stop.requested()) return false;
      make_room(work);
      run_alone(work, left.front());
    }
    correct_cuts(real(numbers.size()) / real(work.sub_beams), work.made);
  }
  return true;
}

std::optional<Origins> Stretch::run(const Layer& layer, Layer& next, const Stop& stop) {
  const std::size_t widest = std::max(layer.size(), widest_of(plan_));
  const std::size_t room = room_for(plan_.back().width);
  next.clear(room);
  StretchWork work{.kernels = kernels_,
                   .plan = plan_,
                   .layer = layer,
                   .sub_beams = std::min(layer.size(), chunks_of(widest, sub_beam_width)),
                   .spare_sub_beams = spare_sub_beams_,
                   .spare_outputs = spare_outputs_,
                   .next = next,
                   .room = room,
                   .origins = {static_cast<int>(plan_.size()), room},
                   .keys = Buffer<std::int32_t>(room)};
  // If the cuts were far too high, little work was lost, and the corrected ones get a try.
  for (std::size_t enough = expected_ / 4, tries = 0;
       work.origins.size <= enough && tries < most_tries; ++tries, enough /= 4) {
    if (!run_waves(work, stop)) return std::nullopt;
  }
  next.resize(work.origins.size);
  return std::move(work.origins);
}

}  // namespace e2lab
