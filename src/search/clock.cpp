#include "src/search/clock.hpp"

#include <algorithm>

#include "src/util/error.hpp"

namespace e2lab {
namespace {

constexpr double slice_seconds = 1e-3;

}  // namespace

double Clock::cpu_seconds() const {
  return earlier_cpu_seconds_ + (share_ > 0 ? share_ * (cpu_seconds_here() - cpu_mark_) : 0);
}

void Clock::set_share(double share) {
  const double cpu_now = cpu_seconds_here();
  earlier_cpu_seconds_ += share_ * (cpu_now - std::exchange(cpu_mark_, cpu_now));
  earlier_seconds_ += share_ * std::exchange(wall_, {}).seconds();
  share_ = share;
}

void Clock::transfer(const Transfer& move) {
  set_share(share_);
  move(&earlier_cpu_seconds_, sizeof earlier_cpu_seconds_);
}

std::uint64_t Clock::decide(std::uint64_t value) {
  if (replaying()) {
    if (tape_.size() == replay_->size()) refuse("the run goes on past its stored decisions");
    value = (*replay_)[tape_.size()];
  }
  tape_.push_back(value);
  return value;
}

bool Clock::work_slice(std::uint64_t units, double target_seconds, const Work& work) {
  stop_.throw_if_requested();
  const double before = seconds();
  const bool more = work(units);
  const double took = seconds() - before;
  if (took > target_seconds) {
    slice_ = std::max<std::uint64_t>(slice_ / 2, 1);
  } else if (took < target_seconds / 2 && units == slice_) {
    slice_ *= 2;
  }
  return more;
}

bool Clock::work_for(std::uint64_t units, const Work& work) {
  while (units > 0) {
    const std::uint64_t now = std::min(units, slice_);
    if (!work_slice(now, slice_seconds, work)) return false;
    units -= now;
  }
  return true;
}

bool Clock::work_until(double deadline, const Work& work) {
  if (replaying()) return work_for(decide(0), work);
  const double target = std::min(slice_seconds, (deadline - seconds()) / 8);
  std::uint64_t done = 0;
  bool more = true;
  while (more && seconds() < deadline) {
    done += slice_;
    more = work_slice(slice_, target, work);
  }
  decide(done);
  return more;
}

}  // namespace e2lab
