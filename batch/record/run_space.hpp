#pragma once

#include <string>
#include <vector>

#include "batch/record/record.hpp"
#include "batch/record/seeds.hpp"

namespace e2lab {

inline constexpr std::uint64_t max_runs = 10'000'000;
inline constexpr int max_frames = 1'000'000;
inline constexpr std::size_t max_variants = 10'000;

/// The runs of a plan, by name. The variant changes fastest and the seed slowest, so that a grid
/// that is cut short is still balanced.
struct RunSpace {
  struct Point {
    std::size_t variant = 0;
    std::size_t rules = 0;
    std::size_t puzzle = 0;
    int frame = -1;
    std::int64_t seed = 0;
  };

  std::vector<std::string> variants;
  std::vector<int> frame_limits;  ///< for each variant: it runs on the first so many frames
  std::vector<std::string> rules;
  std::vector<std::string> puzzles;
  int frames = 0;
  Seeds seeds;
  std::vector<int> revisions;  ///< for each variant

  static RunSpace from_json(const std::string& text);
  [[nodiscard]] std::string json() const;

  /// Refuses more than `max_runs` points.
  void require_within_limit() const;
  [[nodiscard]] std::uint64_t size() const { return seeds.size() * points_a_seed(); }
  [[nodiscard]] Point point(std::uint64_t index) const;
  /// Nothing for a run that is outside the plan, or of another revision.
  [[nodiscard]] std::optional<std::uint64_t> index_of(const Record& record) const;
  [[nodiscard]] bool holds(const Point& point) const {
    return point.frame < frame_limits[point.variant];
  }
  /// A record with just the fields that tell runs apart.
  [[nodiscard]] Record key(const Point& point) const;

 private:
  [[nodiscard]] std::uint64_t frame_slots() const { return frames > 0 ? frames : 1; }
  [[nodiscard]] std::uint64_t points_a_seed() const {
    return variants.size() * rules.size() * puzzles.size() * frame_slots();
  }
};

/// One of `count` even parts of a plan. A run stays in its shard when the plan grows at the end
/// of any axis.
struct Shard {
  int index = 0;
  int count = 1;

  /// Reads "I/N".
  static Shard parse(std::string_view text);
  [[nodiscard]] bool holds(const RunSpace::Point& point) const;
};

}  // namespace e2lab
