#include <algorithm>

#include "batch/report/sections.hpp"
#include "src/util/text.hpp"

// Scores against parameters.

namespace e2lab {
namespace {

using Values = std::vector<std::string>;

struct Member {
  const Place* place;
  Interval interval;
  Values values;
};

double mean_of(const Member& member) { return member.place->mean; }

/// Numbers in their order, and then words.
Values distinct_values(const std::vector<Member>& members, std::size_t key) {
  std::set<std::pair<double, std::string>> sorted;
  for (const Member& member : members)
    sorted.emplace(to_number<double>(member.values[key]).value_or(INFINITY), member.values[key]);
  Values values;
  for (const auto& entry : sorted) values.push_back(entry.second);
  return values;
}

/// Logarithmic for values that span a wide range, and lie more evenly on such an axis.
Scaling scaling_for(const Series& line) {
  constexpr double least_ratio = 20;
  const double least = line.points.front().first;
  const double most = line.points.back().first;
  if (least <= 0 || most < least_ratio * least) return Scaling::tight;
  double widest_step = 0;
  double widest_factor = 1;
  for (std::size_t i = 1; i < line.points.size(); ++i) {
    widest_step = std::max(widest_step, line.points[i].first - line.points[i - 1].first);
    widest_factor = std::max(widest_factor, line.points[i].first / line.points[i - 1].first);
  }
  return std::log(widest_factor) / std::log(most / least) < widest_step / (most - least)
             ? Scaling::logarithmic
             : Scaling::tight;
}

void add_one_parameter(Page& page, const std::string& name, const std::vector<Member>& members,
                       std::size_t key, const Place* parent, bool alone) {
  const Values values = distinct_values(members, key);
  // The members come best first.
  const std::string& best = members.front().values[key];
  Series line{.best_label = fmt::format("best: {}={}", name, best)};
  std::vector<RangeRow> rows;
  for (const std::string& value : values) {
    const Member& member =
        *std::ranges::find(members, value, [&](const Member& each) { return each.values[key]; });
    const double mean = member.place->mean;
    const auto [low, high] =
        line.intervals.emplace_back(alone ? member.interval : Interval{NAN, NAN});
    const bool is_best = mean == members.front().place->mean;
    if (value == best) line.best = rows.size();
    rows.push_back(
        {is_best ? value + " (best)" : value, low, mean, high, is_best ? Tone::good : Tone::plain});
    line.points.emplace_back(to_number<double>(value).value_or(0), mean);
  }
  const std::string caption = fmt::format("The score against {}.", name);
  if (!to_number<double>(values.back())) {
    if (parent != nullptr)
      rows.push_back({parent->arm->name() + " (the parent)", NAN, parent->mean, NAN, Tone::muted});
    page.chart(caption, range_chart(rows, "mean score", Scaling::tight));
    return;
  }
  line.label = alone ? "mean" + interval_note(rows) : "the best mean over the other parameters";
  line.style = parent != nullptr && parent->arm->line_style == 0 ? 1 : 0;
  std::vector<Series> lines = {line};
  if (parent != nullptr) {
    lines.push_back(line_of(*parent->arm, {{line.points.front().first, parent->mean},
                                           {line.points.back().first, parent->mean}}));
    lines.back().label += " (the parent)";
  }
  page.chart(caption, line_chart(lines, {name, scaling_for(line)}, {"mean score"}));
}

void add_two_parameters(Page& page, const Values& keys, const std::vector<Member>& members,
                        std::size_t down, std::size_t across) {
  constexpr std::size_t most_table_columns = 10;
  if (distinct_values(members, across).size() > distinct_values(members, down).size())
    std::swap(down, across);
  HeatMap map{keys[down], keys[across], distinct_values(members, down),
              distinct_values(members, across)};
  map.values.assign(map.rows.size(), std::vector<double>(map.columns.size(), NAN));
  for (const Member& member : members)
    map.values[std::ranges::find(map.rows, member.values[down]) - map.rows.begin()]
              [std::ranges::find(map.columns, member.values[across]) - map.columns.begin()] =
        member.place->mean;
  page.chart(
      fmt::format(
          "Heat map: the mean score against {} and {}. Darker is higher, and the best is framed.",
          keys[down], keys[across]),
      heat_map(map));
  if (map.columns.size() > most_table_columns) return;
  Table table{{keys[down]}, {}, true};
  for (const std::string& value : map.columns) table.header.push_back(keys[across] + '=' + value);
  for (std::size_t row = 0; row < map.rows.size(); ++row) {
    table.rows.push_back({map.rows[row]});
    for (const double mean : map.values[row]) table.rows.back().emplace_back(fixed(mean, 1));
  }
  page.emplace_back(std::move(table));
}

void add_sweep(Page& page, const Standing& standing, const std::string& name, const Values& keys,
               const std::vector<Member>& members) {
  std::vector<std::size_t> swept;
  Values best;
  for (std::size_t key = 0; key < keys.size(); ++key) {
    if (distinct_values(members, key).size() < 2) continue;
    swept.push_back(key);
    best.push_back(keys[key] + '=' + members.front().values[key]);
  }
  if (swept.empty()) return;
  const Arm* parent_arm = standing.cohort->arm(members.front().place->arm->variant.parent);
  const Place* parent = parent_arm == nullptr ? nullptr : standing.place_of(*parent_arm);
  const double highest = members.front().place->mean;
  const auto ties = std::ranges::count(members, highest, mean_of) - 1;
  page.heading(3, "The sweep of " + name);
  page.say(
      "The highest mean of its {} ranked variants, {:.1f}, is at {}{}. The best of many is "
      "flattered by chance, so check it on fresh seeds.",
      members.size(), highest, join(best, ", "),
      ties > 0 ? ", tied with " + counted(ties, "other") : "");
  if (swept.size() == 2) return add_two_parameters(page, keys, members, swept[0], swept[1]);
  for (const std::size_t key : swept)
    add_one_parameter(page, keys[key], members, key, parent, swept.size() == 1);
}

}  // namespace

void add_sweeps(Page& page, const Standing& standing) {
  std::map<std::pair<std::string, Values>, std::vector<Member>> sweeps;
  for (const Place& place : standing.ranked) {
    const VariantEntry& variant = place.arm->variant;
    Values keys;
    Member member{&place, standing.interval_of(place)};
    for (const std::string_view setting : split(variant.swept, "\n")) {
      keys.emplace_back(setting.substr(0, setting.find('=')));
      member.values.emplace_back(setting.substr(setting.find('=') + 1));
    }
    if (!keys.empty()) sweeps[{variant.sweep, keys}].push_back(std::move(member));
  }
  for (auto& [sweep, members] : sweeps) {
    // In the ranking, a second name for a recipe follows the first whatever its mean.
    std::ranges::stable_sort(members, std::greater{}, mean_of);
    add_sweep(page, standing, sweep.first, sweep.second, members);
  }
}

}  // namespace e2lab
