#pragma once

#include <algorithm>
#include <atomic>
#include <list>
#include <mutex>

namespace e2lab {

/// Counts the threads that have no work left. It may go below zero, while work is waiting.
class IdleThreads {
 public:
  void add(int threads) { count_ += threads; }
  /// Takes one, if there is any.
  bool claim() {
    for (int seen = count_; seen > 0;) {
      if (count_.compare_exchange_weak(seen, seen - 1)) return true;
    }
    return false;
  }

  /// Work that could be shared with another thread. Sharing has a cost, so a thread goes only to
  /// work that would otherwise be among the last to end.
  class Bid {
   public:
    explicit Bid(IdleThreads& idle) : idle_(idle) {
      const std::scoped_lock lock(idle_.mutex_);
      own_ = idle_.bids_.emplace(idle_.bids_.end(), 0);
    }
    Bid(const Bid&) = delete;
    Bid& operator=(const Bid&) = delete;
    ~Bid() {
      const std::scoped_lock lock(idle_.mutex_);
      idle_.bids_.erase(own_);
    }

    /// Says how long the work would still take, or 0 if it cannot be shared. True if it gets a
    /// thread.
    bool claim(double seconds) {
      own_->store(seconds, std::memory_order_relaxed);
      if (seconds == 0 || idle_.count_ <= 0) return false;
      const std::scoped_lock lock(idle_.mutex_);
      const auto is_longer = [&](const std::atomic<double>& other) {
        return other > 1.1 * seconds;
      };
      if (std::ranges::count_if(idle_.bids_, is_longer) >= idle_.count_) return false;
      return idle_.claim();
    }

   private:
    IdleThreads& idle_;
    std::list<std::atomic<double>>::iterator own_;
  };

 private:
  std::atomic<int> count_ = 0;
  std::mutex mutex_;
  std::list<std::atomic<double>> bids_;
};

}  // namespace e2lab
