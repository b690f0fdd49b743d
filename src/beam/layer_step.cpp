#include "src/beam/layer_step.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "src/beam/select.hpp"
#include "src/util/parallel.hpp"

namespace e2lab {

namespace {

constexpr std::size_t chunk_size = 1024;

int listed_breaks(const Step& step, const kernels::BeamPass& pass) {
  return step.tables.listed - std::popcount(static_cast<unsigned>(pass.matched));
}

/// The order in which a ring parts equal keys: by parent, and then by code. But a parent that may
/// break one seam has the children that match the first seam first, and a parent that may break
/// two has them by colour.
void sort_for_ring(const Step& step, const Cut& cut, std::int32_t one_break_reach,
                   const kernels::BeamLayer& layer, Children& children) {
  std::vector<std::pair<std::uint64_t, std::int32_t>> sorted;
  sorted.reserve(children.size());
  for (std::size_t i = 0; i < children.size(); ++i) {
    const std::uint32_t move = children.moves()[i];
    const std::uint64_t parent = Children::parent_of(move);
    const std::uint8_t* colour = step.tables.candidates[Children::code_of(move)].colour;
    const unsigned first = step.tables.listed > 0 ? colour[3] : 0;
    const unsigned second = step.tables.listed > 1 ? colour[2] : 0;
    const bool two_breaks =
        cut.key == lowest_key ||
        layer.keys[0][parent] >= cut.key - one_break_reach + step.tables.break_cost;
    const unsigned first_broken = first == (layer.facing[parent] & kernels::first_colour) ? 0 : 1;
    const std::uint64_t group = two_breaks ? first << kernels::colour_bits | second : first_broken;
    sorted.emplace_back(parent << 48U | group << 32U | move, children.keys()[i]);
  }
  std::ranges::stable_sort(sorted, {}, [](const auto& child) { return child.first; });
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    children.moves()[i] = static_cast<std::uint32_t>(sorted[i].first);
    children.keys()[i] = sorted[i].second;
  }
}

}  // namespace

// Tries every placement on a few states, with breaks free of charge, for the largest rise of a key.
LayerStep::Outlook LayerStep::ring_outlook(const Step& step, const Layer& layer) {
  const auto& passes = step.lists->passes();
  std::int32_t gain = lowest_key;
  for (std::size_t i = 0, seen = 0; i < 8 && seen < 400; ++i) {
    const std::size_t state = layer.size() * i / 8;
    for (const kernels::BeamPass& pass : passes) {
      probed_.probe(kernels_, step, pass, layer.from(state), 1, 1);
      for (const std::int32_t key : probed_.keys()) gain = std::max(gain, key - layer.key(state));
      seen += probed_.size();
    }
  }
  // Hardly any placement gains that much. The margin loses a few children, and saves rating many.
  const std::int32_t likely = gain - key_unit * 7 / 10;
  Outlook outlook{{}, gain, likely - 2 * step.tables.break_cost};
  for (std::size_t i = 0; i < passes.size(); ++i) {
    const int breaks = listed_breaks(step, passes[i]);
    outlook.cut.reach[i] = breaks == 0 ? -lowest_key / 2 : likely - breaks * step.tables.break_cost;
  }
  return outlook;
}

// Measures the rise of a key in each pass, on the first states of the sample.
LayerStep::Outlook LayerStep::board_outlook(const Step& step) {
  constexpr int probes = 32;
  // Rating the children that rise by more deviations than this costs more than they are worth.
  constexpr double deviations = 1.3;
  constexpr double break_deviations = 0.7;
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
  const bool ring = kind_ == BeamKind::ring;
  const std::size_t count =
      std::min(layer.size(), std::clamp<std::size_t>(layer.size() / 32, ring ? 192 : 128, 4096));
  sample_.sample(layer, count);
  const Outlook outlook = ring ? ring_outlook(step, layer) : board_outlook(step);
  std::vector<std::int32_t> keys(sample_.from(0).keys[0], sample_.from(0).keys[0] + count);
  const std::int32_t worst = std::ranges::min(keys);
  if (ring) std::nth_element(keys.begin(), keys.begin() + std::ssize(keys) / 2, keys.end());
  const std::int32_t middle = (ring ? keys[count / 2] : worst) + outlook.gain;

  const auto rank = static_cast<std::size_t>(wanted * static_cast<double>(count) /
                                             static_cast<double>(layer.size()));
  std::int32_t guess = middle + cut_above_middle_ - key_unit / 2;
  for (int tries = 0;; guess -= key_unit * (ring ? 1 : ++tries)) {
    const bool lists_all = guess - outlook.least_reach <= worst;
    const Cut cut = outlook.cut.at(lists_all ? lowest_key : guess);
    if (expand(step, cut, sample_, sample_children_) > rank) {
      const std::int32_t last = key_at_rank(kernels_, sample_children_, rank + 1, cut.key);
      cut_above_middle_ = last - middle;
      if (!ring) cut_above_middle_ = std::clamp(cut_above_middle_, 0, key_unit);
      one_break_reach_ = outlook.least_reach + step.tables.break_cost;
      return cut.at(last);
    }
    if (lists_all) return cut;
  }
}

Cut LayerStep::advance(const Step& step, const Layer& layer, std::size_t width, Layer& next) {
  Cut cut;
  // Aim a little high; and if the sample misled badly all the same, aim higher.
  for (double wanted = static_cast<double>(width) * (kind_ == BeamKind::ring ? 1.1 : 1.15);;
       wanted *= 2) {
    cut = estimate_cut(step, layer, wanted);
    if (expand(step, cut, layer, children_) > width * 3 / 4 || cut.key == lowest_key) break;
  }
  if (kind_ == BeamKind::ring) {
    for_each_chunk(children_.size(), [&](std::size_t chunk) {
      sort_for_ring(step, cut, one_break_reach_, layer.from(chunk * chunk_size), children_[chunk]);
    });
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

Stretch LayerStep::origins() const {
  Stretch stretch(1, first_.back());
  stretch.size = first_.back();
  for_each_chunk(children_.size(), [&](std::size_t chunk) {
    std::uint32_t* parents = &stretch.parents[first_[chunk]];
    Code* codes = &stretch.codes[first_[chunk]];
    for (const std::uint32_t move : children_[chunk].moves()) {
      *parents++ = static_cast<std::uint32_t>(chunk * chunk_size) + Children::parent_of(move);
      *codes++ = Children::code_of(move);
    }
  });
  return stretch;
}

}  // namespace e2lab
