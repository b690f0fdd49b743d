#pragma once

#include <exception>
#include <functional>
#include <future>
#include <system_error>
#include <thread>

#include "src/util/stop.hpp"

namespace e2lab {

/// Calls a function at intervals, on a thread of its own, for as long as it exists. Make it before
/// the worker threads, which take as many as the system allows.
class Ticker {
 public:
  /// `tick` is given a stop that comes when the ticker ends. An error in it ends the ticking.
  Ticker(double seconds, std::function<void(const Stop&)> tick) {
    const auto keep_ticking = [this, seconds, tick = std::move(tick)](std::future<void> woken) {
      try {
        while (woken.wait_for(std::chrono::duration<double>(seconds)) != std::future_status::ready)
          tick(end_);
      } catch (...) {
        failure_ = std::current_exception();
        failed_ = true;
      }
    };
    try {
      thread_ = std::jthread(keep_ticking, wake_.get_future());
    } catch (const std::system_error&) {
      return;  // `ticking` tells the owner
    }
  }
  ~Ticker() {
    end_.request();
    wake_.set_value();
  }

  /// False if the system allowed no thread for it.
  [[nodiscard]] bool ticking() const { return thread_.joinable(); }
  void throw_if_failed() const {
    if (failed_) std::rethrow_exception(failure_);
  }

 private:
  Stop end_;
  std::promise<void> wake_;
  std::exception_ptr failure_;
  std::atomic<bool> failed_ = false;
  std::jthread thread_;
};

}  // namespace e2lab
