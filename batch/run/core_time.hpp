#pragma once

#include <ctime>
#include <mutex>

namespace e2lab {

/// Shares the process's processor time evenly among the runs that are under way. Threads help one
/// another's runs, so no thread's own time would do.
class CoreTime {
 public:
  /// One run's share, for as long as this lives.
  class Share {
   public:
    explicit Share(CoreTime& time) : time_(time), began_(time.each_run(1)) {}
    Share(const Share&) = delete;
    Share& operator=(const Share&) = delete;
    ~Share() { time_.each_run(-1); }

    [[nodiscard]] double seconds() const { return time_.each_run(0) - began_; }

   private:
    CoreTime& time_;
    double began_;
  };

 private:
  /// The seconds of a run that had been there all along. `joining` runs count from now on.
  double each_run(int joining) {
    const std::scoped_lock lock(mutex_);
    const std::clock_t now = std::clock();
    if (runs_ > 0) seconds_ += static_cast<double>(now - last_) / CLOCKS_PER_SEC / runs_;
    last_ = now;
    runs_ += joining;
    return seconds_;
  }

  std::mutex mutex_;
  std::clock_t last_ = 0;
  int runs_ = 0;
  double seconds_ = 0;
};

}  // namespace e2lab
