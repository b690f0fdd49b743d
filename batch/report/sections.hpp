#pragma once

#include "batch/report/digest.hpp"
#include "batch/report/page.hpp"

// Each function adds its part of a cohort's report, or nothing if the cohort has no such runs.

namespace e2lab {

/// A chart shows no more rows; its table has them all.
inline constexpr std::size_t max_chart_rows = 40;

void add_ranking(Page& page, const Cohort& cohort);
void add_effects(Page& page, const Cohort& cohort);
void add_families(Page& page, const Cohort& cohort);
void add_time_to_target(Page& page, const Cohort& cohort, int target);
void add_yields(Page& page, const Cohort& cohort, const StoreReader& reader);
void add_cas(Page& page, const Cohort& cohort, const StoreReader& reader);

Table yield_table(const std::vector<Chance>& chances);
/// "+1.2 to +3.4", or "-" if there is no interval.
std::string interval_text(const Moments& moments, bool with_sign);
std::string record_text(const Paired& paired);

}  // namespace e2lab
