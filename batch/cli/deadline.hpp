#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <thread>

#include "src/search/clock.hpp"

namespace e2lab {

/// Sets `stop` at a signal, or once `seconds` have passed; 0 is never. Meanwhile it calls `tick`
/// many times a second, on a thread of its own.
class Deadline {
 public:
  Deadline(
      const std::atomic<bool>& signal, double seconds, std::function<void()> tick = [] {})
      : watcher_([this, &signal, seconds, tick = std::move(tick)](const std::stop_token& ended) {
          for (const Clock clock; !ended.stop_requested(); tick()) {
            if (signal || (seconds > 0 && clock.seconds() >= seconds)) stop = true;
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
          }
        }) {}

  std::atomic<bool> stop = false;

 private:
  std::jthread watcher_;
};

}  // namespace e2lab
