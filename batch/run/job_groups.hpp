#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <map>
#include <optional>

#include "batch/record/job.hpp"

namespace e2lab {

/// Gathers a stream of jobs into the groups that the engine runs best.
class JobGroups {
 public:
  /// Without `gathers`, each job is a group, and none is fetched before it is asked for.
  JobGroups(const Engine& engine, bool gathers, std::function<std::optional<Job>()> next)
      : engine_(engine), gathers_(gathers), next_(std::move(next)) {}

  /// Empty after the last.
  std::vector<Job> next() {
    while (ready_.empty() && !exhausted_) {
      std::optional<Job> job = next_();
      exhausted_ = !job;
      if (job) add(std::move(*job));
      if (exhausted_ || waiting_ >= most_waiting) release_all();
    }
    if (ready_.empty()) return {};
    std::vector<Job> group = std::move(ready_.front());
    ready_.pop_front();
    return group;
  }

 private:
  /// With very many variants, groups are smaller, so that the waiting jobs take little memory.
  static constexpr std::size_t most_waiting = 16384;

  void add(Job job) {
    if (!gathers_ || job.recipe == nullptr) return ready_.push_back({std::move(job)});
    const RunSpec spec = job.spec();
    auto& groups = filling_[job.recipe];
    auto group = std::ranges::find_if(groups, [&](const std::vector<Job>& jobs) {
      return Engine::alike(jobs.front().spec(), spec);
    });
    if (group == groups.end()) group = groups.emplace(group);
    group->push_back(std::move(job));
    ++waiting_;
    if (group->size() < engine_.group_size(*group->front().recipe, spec)) return;
    waiting_ -= group->size();
    ready_.push_back(std::move(*group));
    groups.erase(group);
  }

  void release_all() {
    for (auto& [recipe, groups] : filling_) std::ranges::move(groups, std::back_inserter(ready_));
    filling_.clear();
    waiting_ = 0;
  }

  Engine engine_;
  bool gathers_;
  std::function<std::optional<Job>()> next_;
  std::map<const Recipe*, std::vector<std::vector<Job>>> filling_;
  std::deque<std::vector<Job>> ready_;
  std::size_t waiting_ = 0;
  bool exhausted_ = false;
};

}  // namespace e2lab
