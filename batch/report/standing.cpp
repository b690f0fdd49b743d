#include "batch/report/standing.hpp"
#include "src/util/text.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <boost/math/distributions/normal.hpp>

namespace e2lab {
namespace {

/// An arm is not ranked if it would leave less than this share of the cases.
constexpr double least_share_left = 0.25;
/// While no change has an established effect, the leader's tests may add only this to the risk.
constexpr double spare_share = 0.02;

std::vector<Case> cases_with(std::vector<Case> cases, const Arm& first, const Arm& added,
                             std::span<const Arm* const> all) {
  // A constant sample has every seed, so the added arm's seeds may be shared too.
  if (std::ranges::any_of(first.samples, &Arm::Sample::constant)) {
    for (const Arm::Sample& sample : added.samples) {
      if (std::ranges::all_of(all,
                              [&](const Arm* arm) { return arm->find(sample.key) != nullptr; }))
        cases.push_back(sample.key);
    }
    std::ranges::sort(cases);
    cases.erase(std::unique(cases.begin(), cases.end()), cases.end());
  }
  std::erase_if(cases, [&](const Case& key) { return added.find(key) == nullptr; });
  return cases;
}

std::vector<Case> cases_of(const Arm& arm) {
  std::vector<Case> cases(arm.samples.size());
  std::ranges::transform(arm.samples, cases.begin(), &Arm::Sample::key);
  return cases;
}

/// All that makes a variant the competitor that it is. Its name is not part of that, unless it is
/// all that is known.
std::string competitor_of(const Arm& arm) {
  const VariantEntry& variant = arm.variant;
  if (!arm.kind().has_recipe()) return variant.name;
  return fmt::format("{}\n{}\n{}\n{}", join_words(variant.recipe, ""), variant.revision,
                     variant.board, variant.budget().text());
}

Paired paired_by_puzzle(std::span<const Case> cases, const Arm& one, const Arm& other) {
  Paired paired;
  for (auto first = cases.begin(); first != cases.end();) {
    const auto end = std::ranges::upper_bound(first, cases.end(), first->puzzle, {}, &Case::puzzle);
    paired.add(paired_on({first, end}, one, other).difference.mean());
    first = end;
  }
  return paired;
}

std::string verdict_of(double corrected_p, const Paired& paired, bool same_recipe) {
  if (same_recipe) return "same recipe";
  if (std::isnan(corrected_p)) return "too few pairs";
  if (corrected_p >= significance) return "not established";
  return paired.difference.mean() > 0 ? "better" : "worse";
}

/// NaN for a comparison that is not tested.
double plain_p(const Comparison& comparison) {
  return comparison.same_recipe ? NAN : comparison.paired.p_value();
}

Comparison compare(std::span<const Case> cases, const Arm& arm, const Arm& other) {
  Comparison comparison{&arm, &other, paired_on(cases, arm, other),
                        paired_by_puzzle(cases, arm, other),
                        competitor_of(arm) == competitor_of(other)};
  std::set<std::int64_t> seeds;
  for (const Case& key : cases) seeds.insert(key.seed);
  const auto constant = [](const Arm& each) {
    return std::ranges::all_of(each.samples, &Arm::Sample::constant);
  };
  const bool one_problem = !cases.empty() && cases.front().same_problem(cases.back());
  const bool adds_pairs =
      one_problem ? !constant(arm) || !constant(other) : !constant(arm) && !constant(other);
  comparison.seeds = adds_pairs ? seeds.size() : 0;
  return comparison;
}

Place place_on(std::span<const Case> cases, const Arm& arm) {
  Place place{&arm};
  std::vector<double> scores;
  const Arm::Sample* last = nullptr;
  for (const Case& key : cases) {
    const Arm::Sample* sample = arm.find(key);
    place.mean += sample->score;
    if (std::exchange(last, sample) == sample) continue;
    place.score.add(scores.emplace_back(sample->score));
    ++place.count_by_score[sample->score];
  }
  place.mean /= static_cast<double>(cases.size());
  place.median = median(std::move(scores));
  return place;
}

void rank(Standing& standing) {
  std::vector<const Arm*> fullest;
  for (const Arm& arm : standing.cohort->arms) fullest.push_back(&arm);
  std::ranges::stable_sort(fullest, std::greater{}, [](const Arm* arm) { return arm->runs; });
  std::vector<const Arm*> ranked = {fullest.front()};
  standing.shared = cases_of(*fullest.front());
  for (const Arm* arm : std::span(fullest).subspan(1)) {
    std::vector<Case> left = cases_with(standing.shared, *ranked.front(), *arm, ranked);
    const bool enough = static_cast<double>(left.size()) >=
                        least_share_left * static_cast<double>(standing.shared.size());
    if (enough) standing.shared = std::move(left);
    (enough ? ranked : standing.unranked).push_back(arm);
  }
  std::ranges::sort(ranked);  // the catalog's order, for ties
  // An alias stands right after the first name of its recipe, whatever its own luck.
  std::map<std::string, std::size_t> by_competitor;
  std::vector<std::vector<Place>> competitors;
  for (const Arm* arm : ranked) {
    const auto [known, added] = by_competitor.try_emplace(competitor_of(*arm), competitors.size());
    if (added) competitors.emplace_back();
    competitors[known->second].emplace_back(place_on(standing.shared, *arm)).is_alias = !added;
  }
  std::ranges::stable_sort(competitors, std::greater{},
                           [](const std::vector<Place>& names) { return names.front().mean; });
  for (std::vector<Place>& names : competitors)
    std::ranges::move(names, std::back_inserter(standing.ranked));
  for (Place& place : std::span(standing.ranked).subspan(1))
    place.against_leader = compare(standing.shared, *place.arm, *standing.ranked.front().arm);
}

void compare_changes(Standing& standing, const std::string& baseline) {
  std::vector<double> p_values;
  const std::vector<Arm>& arms = standing.cohort->arms;
  // The first and not the best, which the data would have chosen.
  const auto first_own =
      std::ranges::find_if(arms, [](const Arm& arm) { return arm.kind().is_ours; });
  for (const Arm& arm : arms) {
    const Arm* other = standing.cohort->arm(baseline.empty() ? arm.variant.parent : baseline);
    if (baseline.empty() && arm.kind().rival == RowKind::Rival::first_of_ours &&
        first_own != arms.end())
      other = &*first_own;
    if (other == nullptr || other == &arm) continue;
    p_values.push_back(
        plain_p(standing.effects.emplace_back(compare(shared_cases(arm, *other), arm, *other))));
  }
  p_values.resize(p_values.size() + standing.cohort->left_out.size(), 1);
  p_values = holm(p_values);
  for (std::size_t i = 0; i < standing.effects.size(); ++i)
    standing.effects[i].holm_p = p_values[i];
}

bool is_tested(const Comparison& comparison) { return !std::isnan(plain_p(comparison)); }

/// The cohort gets one of `cohorts` equal shares of the report's risk. Variants that were left out
/// count as tested, since whoever narrows a report has usually seen the whole.
void correct(Standing& standing, double cohorts) {
  const auto left_out = static_cast<double>(standing.cohort->left_out.size());
  const auto tested = static_cast<double>(std::ranges::count_if(standing.effects, is_tested));
  for (Comparison& effect : standing.effects) {
    effect.corrected_p = std::min(effect.holm_p * cohorts, 1.0);
    effect.tests = std::max(tested + left_out, 1.0) * cohorts;
  }
  const bool risk_is_spent =
      tested > 0 && std::ranges::none_of(standing.effects, &Comparison::established);
  // The data chose the leader, so every pair counts as tested.
  const double others = static_cast<double>(standing.rivals().size()) + left_out;
  const double pairs = std::max(others * (others + 1) / 2, 1.0);
  for (Place& place : std::span(standing.ranked).subspan(1)) {
    Comparison& lead = place.against_leader;
    lead.tests = pairs * cohorts;
    lead.corrected_p =
        std::min(plain_p(lead) * lead.tests / (risk_is_spent ? spare_share : 1), 1.0);
    // A pair that is tested as a change gets no second verdict.
    for (const Comparison& effect : standing.effects) {
      const bool same = std::minmax(effect.arm, effect.other) == std::minmax(lead.arm, lead.other);
      const double sign = effect.arm == lead.arm ? 1 : -1;
      if (same)
        lead.corrected_p = sign * effect.paired.difference.mean() < 0 || !is_tested(effect)
                               ? effect.corrected_p
                               : 1;
    }
  }
}

}  // namespace

std::vector<Case> shared_cases(const Arm& one, const Arm& other) {
  return cases_with(cases_of(one), one, other, std::array{&one});
}

Paired paired_on(std::span<const Case> cases, const Arm& one, const Arm& other) {
  Paired paired;
  // With a single problem the claim is about that one, and a constant score is simply known.
  const bool one_problem = !cases.empty() && cases.front().same_problem(cases.back());
  for (std::size_t i = 0; i < cases.size();) {
    const Case& first = cases[i];
    const int constants =
        (one.find(first)->constant ? 1 : 0) + (other.find(first)->constant ? 1 : 0);
    Moments difference;
    do {
      difference.add(one.find(cases[i])->score - other.find(cases[i])->score);
    } while (++i < cases.size() && constants > (one_problem ? 1 : 0) &&
             cases[i].same_problem(first));
    paired.add(difference.mean());
  }
  return paired;
}

std::string Comparison::verdict() const { return verdict_of(corrected_p, paired, same_recipe); }

std::string Comparison::verdict_over_instances() const {
  return verdict_of(p_over_instances(), over_instances, same_recipe);
}

double Comparison::p_over_instances() const {
  const double own = over_instances.p_value() * tests;
  return std::isnan(own + corrected_p) ? NAN : std::clamp(own, corrected_p, 1.0);
}

double Comparison::pairs_needed() const {
  const Moments& difference = paired.difference;
  if (established() || same_recipe || difference.count() < 2 || std::abs(difference.mean()) < 1e-9)
    return NAN;
  const double more = static_cast<double>(difference.count()) + 1;
  // Equal differences take the sign test.
  if (difference.spread() == 0)
    return std::max(more, std::floor(2 - std::log2(significance / tests)));
  const double level = quantile(complement(boost::math::normal(), significance / tests / 2));
  const double power = quantile(boost::math::normal(), 0.8);
  // The last term allows for the spread being estimated (Guenther, 1981).
  return std::max(more,
                  std::ceil(std::pow((level + power) * difference.spread() / difference.mean(), 2) +
                            level * level / 2));
}

double Comparison::seeds_needed() const {
  return seeds == 0 ? NAN
                    : std::ceil(pairs_needed() * static_cast<double>(seeds) /
                                static_cast<double>(paired.difference.count()));
}

std::vector<const Arm*> Standing::order() const {
  std::vector<const Arm*> arms(ranked.size());
  std::ranges::transform(ranked, arms.begin(), &Place::arm);
  arms.insert(arms.end(), unranked.begin(), unranked.end());
  return arms;
}

bool Standing::shares_all() const {
  return std::ranges::all_of(
      ranked, [](const Place& place) { return place.score.count() == place.arm->samples.size(); });
}

bool Standing::is_complete() const {
  return cohort->missing_runs == 0 && ranked.size() == cohort->variants_in_all();
}

std::vector<const Place*> Standing::rivals() const {
  std::vector<const Place*> places;
  for (const Place& place : std::span(ranked).subspan(1)) {
    if (!place.is_alias) places.push_back(&place);
  }
  return places;
}

const Arm* Standing::winner() const {
  const std::vector<const Place*> others = rivals();
  const bool beats_all = std::ranges::all_of(
      others, [](const Place* place) { return place->against_leader.verdict() == "worse"; });
  return is_complete() && !others.empty() && beats_all ? ranked.front().arm : nullptr;
}

const Place* Standing::place_of(const Arm& arm) const {
  const auto found = std::ranges::find(ranked, &arm, &Place::arm);
  return found == ranked.end() ? nullptr : &*found;
}

const Comparison* Standing::effect_of(const Arm& arm) const {
  const auto found = std::ranges::find(effects, &arm, &Comparison::arm);
  return found == effects.end() ? nullptr : &*found;
}

double Standing::mean_of(const Arm& arm) const {
  const Place* place = place_of(arm);
  return place != nullptr ? place->mean : arm.score.mean();
}

std::vector<Standing> standings(const Digest& digest, const std::string& baseline) {
  std::vector<Standing> all;
  double tested = 0;
  for (const Cohort& cohort : digest.cohorts) {
    Standing& standing = all.emplace_back(Standing{&cohort});
    if (!cohort.competes()) {
      for (const Arm& arm : cohort.arms) standing.unranked.push_back(&arm);
      continue;
    }
    rank(standing);
    compare_changes(standing, baseline);
    if (std::ranges::any_of(standing.effects, is_tested) ||
        std::ranges::any_of(standing.ranked, is_tested, &Place::against_leader))
      ++tested;
  }
  for (Standing& standing : all) {
    if (!standing.ranked.empty()) correct(standing, std::max(tested, 1.0));
  }
  return all;
}

}  // namespace e2lab
