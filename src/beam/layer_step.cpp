#include "src/beam/layer_step.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "src/util/parallel.hpp"

namespace e2lab {

namespace {

constexpr std::size_t chunk_size = 1024;

}  // namespace

// Measures the rise of a key in each pass, on the first states of the sample.
LayerStep::Outlook LayerStep::measure_outlook(const Step& step) {
  constexpr int probes = 32;
  // Rating the children that rise by more deviations than this costs more than they are worth.
  constexpr double deviations = 3;
  constexpr double break_deviations = 2.2;
  constexpr std::int32_t any_rise = 20 * key_unit;
  const kernels::BeamLayer states = sample_.from(0);
  const auto& passes = step.lists->passes();
  Outlook outlook{{.with_matches = true}};
  double mean = 0;
  double deviation = 0;
  int probed = -1;
  for (std::size_t i = 0; i < passes.size(); ++i) {
    const kernels::BeamPass& pass = passes[i];
    if (pass.matched != probed) {
      probed_.probe(kernels_, step, pass, states, sample_.size(), probes);
      std::int64_t sum = 0;
      std::int64_t squares = 0;
      for (std::size_t k = 0; k < probed_.size(); ++k) {
        const std::int64_t rise =
            probed_.keys()[k] - states.keys[pass.matched][Children::parent_of(probed_.moves()[k])];
        sum += rise;
        squares += rise * rise;
      }
      const auto count = static_cast<double>(probed_.size());
      if (probed_.size() > 0) {
        mean = static_cast<double>(sum) / count;
        deviation = std::sqrt(std::max(0.0, static_cast<double>(squares) / count - mean * mean));
        const int parent = static_cast<int>(sample_.size() / 2);
        if (probed < 0)
          outlook.gain = static_cast<std::int32_t>(mean) + states.keys[pass.matched][parent] -
                         states.keys[0][parent];
        probed = pass.matched;
      }
    }
    outlook.cut.reach[i] =
        (pass.matched != probed
             ? any_rise
             : static_cast<std::int32_t>(mean + (pass.breaks == 0 ? deviations : break_deviations) *
                                                    deviation)) -
        pass.breaks * step.tables.break_cost;
  }
  outlook.least_reach = outlook.gain - any_rise - 4 * step.tables.break_cost;
  return outlook;
}

std::size_t LayerStep::expand(const Step& step, const Cut& cut, const Layer& layer,
                              std::vector<Children>& chunks) const {
  chunks.resize(chunks_of(layer.size(), chunk_size));
  for_each_chunk(chunks.size(), [&](std::size_t chunk) {
    const std::size_t first = chunk * chunk_size;
    chunks[chunk].trim();
    chunks[chunk].find(kernels_, step, cut, layer.from(first),
                       std::min(chunk_size, layer.size() - first));
  });
  std::size_t total = 0;
  for (const Children& chunk : chunks) total += chunk.size();
  return total;
}

// Finds the cut that about `wanted` children reach, by expanding a sample of the layer.
Cut LayerStep::estimate_cut(const Step& step, const Layer& layer, double wanted) {
  const std::size_t count =
      std::min(layer.size(), std::clamp<std::size_t>(layer.size() / 32, 128, 4096));
  sample_.sample(layer, count);
  const Outlook outlook = measure_outlook(step);
  const std::int32_t worst = std::ranges::min(std::span(sample_.from(0).keys[0], count));
  const std::int32_t base = worst + outlook.gain;
  const auto rank = static_cast<std::size_t>(wanted * static_cast<double>(count) /
                                             static_cast<double>(layer.size()));
  std::int32_t guess = base + cut_above_base_ - key_unit / 2;
  for (int tries = 0;; guess -= key_unit * ++tries) {
    const bool lists_all = guess - outlook.least_reach <= worst;
    const Cut cut = outlook.cut.at(lists_all ? lowest_key : guess);
    if (expand(step, cut, sample_, sample_children_) > rank) {
      const std::int32_t last = key_at_rank(kernels_, sample_children_, rank + 1, cut.key);
      cut_above_base_ = std::clamp(last - base, 0, key_unit);
      return cut.at(last);
    }
    if (lists_all) return cut;
  }
}

Cut LayerStep::advance(const Step& step, const Layer& layer, std::size_t width, Layer& next) {
  Cut cut;
  // Aim a little high; and if the sample misled badly all the same, aim higher.
  for (double wanted = static_cast<double>(width) * 1.15;; wanted *= 2) {
    cut = estimate_cut(step, layer, wanted);
    if (expand(step, cut, layer, children_) > width * 3 / 4 || cut.key == lowest_key) break;
  }
  cut.key = keep_best(kernels_, children_, width, cut.key);

  first_.assign(1, 0);
  for (const Children& chunk : children_) first_.push_back(first_.back() + chunk.size());
  if (next.room() < first_.back()) next.clear(width + width / 8);  // a paced beam's width wavers
  next.resize(first_.back());
  for_each_chunk(children_.size(), [&](std::size_t chunk) {
    children_[chunk].grow(kernels_, step, layer.from(chunk * chunk_size), 0,
                          children_[chunk].size(), next.from(first_[chunk]));
  });
  return cut;
}

double LayerStep::mean_key() const {
  std::int64_t sum = 0;
  for (const Children& chunk : children_)
    sum = std::accumulate(chunk.keys().begin(), chunk.keys().end(), sum);
  return static_cast<double>(sum) / static_cast<double>(first_.back());
}

Origins LayerStep::origins() const {
  Origins origins(1, first_.back());
  origins.size = first_.back();
  for_each_chunk(children_.size(), [&](std::size_t chunk) {
    std::uint32_t* parents = &origins.parents[first_[chunk]];
    Code* codes = &origins.codes[first_[chunk]];
    for (const std::uint32_t move : children_[chunk].moves()) {
      *parents++ = static_cast<std::uint32_t>(chunk * chunk_size) + Children::parent_of(move);
      *codes++ = Children::code_of(move);
    }
  });
  return origins;
}

}  // namespace e2lab
