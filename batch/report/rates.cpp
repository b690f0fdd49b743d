#include "batch/report/rates.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <map>
#include <nlohmann/json.hpp>

#include "src/util/error.hpp"

namespace e2lab {
namespace {

double t_quantile(double freedom) {
  return freedom > 0 ? quantile(boost::math::students_t(freedom), 0.975) : NAN;
}

Interval interval_about(double log_mean, double error, double freedom) {
  const double margin = error * t_quantile(freedom);
  return {std::exp(log_mean - margin), std::exp(log_mean + margin)};
}

/// The line of `lines` that measured the same. Instruction sets count only where there are several.
const Rate* twin_of(const Rate& line, const std::vector<Rate>& own,
                    const std::vector<Rate>& lines) {
  const auto has_several = [](const std::vector<Rate>& all) {
    return all.front().isa != all.back().isa;
  };
  const auto found = std::ranges::find_if(lines, [&](const Rate& other) {
    return other.name == line.name && other.threads == line.threads &&
           (other.isa == line.isa || !(has_several(own) || has_several(lines)));
  });
  return found == lines.end() ? nullptr : &*found;
}

RateRatio tested(const Rate& old, const Rate& fresh, double error, double freedom) {
  const double difference = fresh.log_mean - old.log_mean;
  if (!(error > 0 && freedom > 0)) return {old, fresh};
  return {old, fresh, interval_about(difference, error, freedom),
          2 * cdf(complement(boost::math::students_t(freedom), std::abs(difference) / error))};
}

std::vector<RateRatio> corrected(std::vector<RateRatio> ratios) {
  if (ratios.empty()) refuse("the two have no line in common");
  std::vector<double> p_values(ratios.size());
  std::ranges::transform(ratios, p_values.begin(), &RateRatio::p);
  for (std::size_t i = 0; const double p : holm(p_values)) ratios[i++].p = p;
  return ratios;
}

}  // namespace

Interval Rate::interval() const { return interval_about(log_mean, log_error, repeats - 1); }

std::string RateRatio::verdict() const {
  // Noise on a shared machine has longer tails than the test assumes, so it takes less than 5%.
  constexpr double risk = 0.02;
  return !(p < risk) ? "not established" : ratio() > 1 ? "faster" : "slower";
}

std::vector<Rate> summarised(const std::vector<Pass>& passes) {
  using Key = std::tuple<std::string, std::string, int>;
  std::vector<Rate> lines;
  std::map<Key, Moments> logs;
  const auto add = [&](Rate line, double value) {
    Moments& own = logs[{line.isa, line.name, line.threads}];
    if (own.count() == 0) lines.push_back(std::move(line));
    own.add(value);
  };
  for (const Pass& pass : passes) {
    std::map<Key, std::pair<Rate, Moments>> families;
    for (const Rate& line : pass) {
      if (line.is_family()) continue;
      add(line, line.log_mean);
      families.try_emplace({line.isa, line.family, line.threads}, line, Moments())
          .first->second.second.add(line.log_mean);
    }
    for (auto& [key, family] : families) {
      family.first.name = family.first.family + " family";
      if (family.second.count() > 1) add(family.first, family.second.mean());
    }
  }
  for (Rate& line : lines) {
    const Moments& own = logs[{line.isa, line.name, line.threads}];
    line.repeats = static_cast<int>(own.count());
    line.log_mean = own.mean();
    line.log_error = own.spread() / std::sqrt(line.repeats);
  }
  std::ranges::stable_sort(lines, {}, &Rate::isa);
  return lines;
}

SavedRates read_rates(const Source& source) {
  SavedRates saved;
  std::vector<Rate>& rates = saved.lines;
  for (const Line& line : content_lines(source.text)) {
    at_place(fmt::format("{}, line {}", source.name, line.number), [&] {
      try {
        const nlohmann::json json = nlohmann::json::parse(line.text);
        Rate& rate = rates.emplace_back(Rate{
            json.at("name"), json.at("family"), json.at("unit"), json.at("threads"), json.at("isa"),
            std::log(json.at("rate").get<double>()), NAN, json.value("repeats", 1)});
        if (!std::isfinite(rate.log_mean)) refuse("its rate is not above 0");
        if (json.contains("iterations")) {
          const auto text = [&](const char* key) { return json.at(key).get<std::string>(); };
          saved.build = fmt::format("e2lab {} on {}", text("version"), text("cpu"));
          saved.work = fmt::format("{} iterations under {} rules", json.at("iterations").dump(),
                                   text("rules"));
        }
        if (rate.repeats > 1)
          rate.log_error = (std::log(json.at("high").get<double>()) - rate.log_mean) /
                           t_quantile(rate.repeats - 1);
      } catch (const nlohmann::json::exception& error) {
        refuse("it is no line of `e2lab bench --json`: {}", excerpt(error.what()));
      }
    });
  }
  if (rates.empty()) refuse("{}: it has no line of `e2lab bench --json`", source.name);
  return saved;
}

std::vector<RateRatio> compare_saved(const std::vector<Rate>& old, const std::vector<Rate>& fresh) {
  const auto members = [](const std::vector<Rate>& lines, const Rate& of) {
    std::vector<std::string> names;
    for (const Rate& line : lines) {
      if (line.family == of.family && line.threads == of.threads && line.isa == of.isa)
        names.push_back(line.name);
    }
    return names;
  };
  std::vector<RateRatio> ratios;
  for (const Rate& line : fresh) {
    const Rate* twin = twin_of(line, fresh, old);
    if (twin == nullptr || (line.is_family() && members(old, *twin) != members(fresh, line)))
      continue;
    const double one = twin->log_error * twin->log_error;
    const double other = line.log_error * line.log_error;
    const double freedom = std::pow(one + other, 2) /
                           (one * one / (twin->repeats - 1) + other * other / (line.repeats - 1));
    ratios.push_back(tested(*twin, line, std::sqrt(one + other), freedom));
  }
  return corrected(std::move(ratios));
}

std::vector<RateRatio> compare_in_turns(const std::vector<Pass>& old,
                                        const std::vector<Pass>& fresh) {
  std::vector<Pass> differences = fresh;
  for (std::size_t turn = 0; turn < old.size(); ++turn) {
    for (std::size_t i = 0; i < old[turn].size(); ++i)
      differences[turn][i].log_mean -= old[turn][i].log_mean;
  }
  const std::vector<Rate> before = summarised(old);
  const std::vector<Rate> after = summarised(fresh);
  std::vector<RateRatio> ratios;
  for (const Rate& line : summarised(differences))
    ratios.push_back(
        tested(before[ratios.size()], after[ratios.size()], line.log_error, line.repeats - 1));
  return corrected(std::move(ratios));
}

}  // namespace e2lab
