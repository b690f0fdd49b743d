#include "batch/record/run_space.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {

RunSpace RunSpace::from_json(const std::string& text) {
  try {
    const auto stored = nlohmann::json::parse(text);
    RunSpace space{stored.at("variants"), stored.at("frame_limits"),
                   stored.at("rules"),    stored.at("puzzles"),
                   stored.at("frames"),   Seeds(stored.at("seeds").get<std::string>())};
    space.revisions = stored.value("revisions", std::vector<int>(space.variants.size(), 1));
    if (space.frame_limits.size() != space.variants.size() ||
        space.revisions.size() != space.variants.size())
      refuse("its lists differ in length");
    space.require_within_limit();
    return space;
  } catch (const std::exception& error) {
    refuse("a stored plan: {}", error.what());
  }
}

std::string RunSpace::json() const {
  return nlohmann::json{{"variants", variants},  {"frame_limits", frame_limits},
                        {"rules", rules},        {"puzzles", puzzles},
                        {"frames", frames},      {"seeds", seeds.text()},
                        {"revisions", revisions}}
      .dump();
}

void RunSpace::require_within_limit() const {
  const double runs = static_cast<double>(seeds.size()) * static_cast<double>(points_a_seed());
  if (runs > max_runs)
    refuse("the plan has {:.0f} runs, and the limit is {}; split it over several files", runs,
           max_runs);
}

RunSpace::Point RunSpace::point(std::uint64_t index) const {
  const auto take = [&](std::uint64_t size) { return std::exchange(index, index / size) % size; };
  Point point;
  point.variant = take(variants.size());
  point.rules = take(rules.size());
  point.puzzle = take(puzzles.size());
  if (frames > 0) point.frame = static_cast<int>(take(frames));
  point.seed = seeds[index];
  return point;
}

std::optional<std::uint64_t> RunSpace::index_of(const Record& record) const {
  const auto seed = seeds.index_of(record.seed);
  if (!seed || record.frame >= frames || (frames > 0 && record.frame < 0)) return std::nullopt;
  std::uint64_t index = *seed * frame_slots() + std::max(record.frame, 0);
  for (const auto& [names, name] : {std::pair(&puzzles, &record.puzzle),
                                    {&rules, &record.rules},
                                    {&variants, &record.variant}}) {
    const auto found = std::ranges::find(*names, *name);
    if (found == names->end()) return std::nullopt;
    index = index * names->size() + (found - names->begin());
  }
  if (record.revision != revisions[index % variants.size()]) return std::nullopt;
  return index;
}

Record RunSpace::key(const Point& point) const {
  return {.variant = variants[point.variant],
          .puzzle = puzzles[point.puzzle],
          .seed = point.seed,
          .rules = rules[point.rules],
          .frame = point.frame,
          .revision = revisions[point.variant]};
}

Shard Shard::parse(std::string_view text) {
  const std::size_t slash = text.find('/');
  const Shard shard{to_number<int>(text.substr(0, slash)).value_or(-1),
                    to_number<int>(text.substr(slash + 1)).value_or(0)};
  if (slash == std::string_view::npos || shard.index < 0 || shard.index >= shard.count) {
    refuse("'{}' is not a shard: write I/N, with I from 0 to N - 1", excerpt(text));
  }
  return shard;
}

bool Shard::holds(const RunSpace::Point& point) const {
  // A step of an irrational share of the circle on each axis spreads every slice of the plan
  // evenly, where a remainder would give one shard all the runs of a slow variant.
  const std::uint64_t angle = 0x9E3779B97F4A7C15U * static_cast<std::uint64_t>(point.seed) +
                              0x6A09E667F3BCC908U * point.puzzle +
                              0xBB67AE8584CAA73BU * point.variant +
                              0x4D82B446159F360FU * static_cast<std::uint64_t>(point.frame + 1) +
                              0xA54FF53A5F1D36F1U * point.rules;
  return static_cast<int>((angle >> 32U) * count >> 32U) == index;
}

}  // namespace e2lab
