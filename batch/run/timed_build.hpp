#pragma once

#include <filesystem>
#include <map>
#include <set>

#include "batch/run/throughput.hpp"

namespace e2lab {

/// Times a build of e2lab, of any release, by the rows of its grids. Its own `bench` might choose
/// other work than ours.
class TimedBuild {
 public:
  struct Job {
    std::string rules;
    std::uint64_t iterations;
    int threads;
    int lanes;    ///< the repair runs that fill one thread's vectors
    int batches;  ///< how many times the least work that gives a rate
  };
  struct Rates {
    std::map<std::string, double> by_name;
    std::string isa;
  };

  TimedBuild(std::string program, std::string isa, const Stop& stop);
  TimedBuild(const TimedBuild&) = delete;
  TimedBuild& operator=(const TimedBuild&) = delete;
  ~TimedBuild();

  [[nodiscard]] bool has(const Workload& workload) const {
    return !workload.start.empty() || variants_.contains(workload.name);
  }
  [[nodiscard]] Rates measure(std::span<const Workload> items, const Job& job) const;

 private:
  std::string program_;
  std::string isa_;
  const Stop* stop_;
  std::set<std::string> variants_;
  std::filesystem::path folder_;  // for the grids' files
};

}  // namespace e2lab
