#pragma once

#include "batch/report/digest.hpp"
#include "batch/report/page.hpp"

namespace e2lab {

struct ReportOptions {
  static constexpr int default_frames = 200;

  int target = 0;                       ///< 0 for each cohort's median score
  std::size_t frames = default_frames;  ///< how many frames are listed one by one
};

Page report_page(const std::string& title, StoreReader& reader, const ReportOptions& options);

/// "What stacks on what": each variant under its parent.
Table lineage_table(const std::vector<VariantEntry>& variants);

}  // namespace e2lab
