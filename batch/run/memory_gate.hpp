#pragma once

#include <algorithm>
#include <deque>
#include <mutex>
#include <vector>

namespace e2lab {

/// Lets items start while their memory fits together. One that must wait is kept here, so that its
/// thread is free to help the runs that have started.
template <class Item>
class MemoryGate {
 public:
  explicit MemoryGate(std::size_t bytes) : room_(bytes) {}

  /// True if the item may start now. Otherwise a later `leave` returns it.
  bool enter(const Item& item, std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    if (waiting_.empty() && admit(bytes)) return true;
    waiting_.emplace_back(item, bytes);
    return false;
  }

  /// Gives back an item's bytes, and returns the items that may start now.
  std::vector<Item> leave(std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    taken_ -= std::min(bytes, room_);
    --inside_;
    std::vector<Item> admitted;
    for (; !waiting_.empty() && admit(waiting_.front().second); waiting_.pop_front())
      admitted.push_back(waiting_.front().first);
    return admitted;
  }

 private:
  /// An item that needs all the room, or more, runs alone.
  bool admit(std::size_t bytes) {
    if (inside_ > 0 && bytes >= room_ - taken_) return false;
    taken_ += std::min(bytes, room_);
    ++inside_;
    return true;
  }

  std::mutex mutex_;
  std::size_t room_;
  std::size_t taken_ = 0;
  int inside_ = 0;
  std::deque<std::pair<Item, std::size_t>> waiting_;
};

}  // namespace e2lab
