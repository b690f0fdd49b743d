#pragma once

#include <memory>
#include <mutex>
#include <vector>

namespace e2lab {

/// Spare objects with costly buffers, for any thread to use again. The one returned last goes out
/// first, as it is likeliest to be in the cache.
template <class Item>
class Spares {
 public:
  /// The arguments make a new one if none is spare.
  template <class... Arguments>
  std::unique_ptr<Item> borrow(const Arguments&... arguments) {
    const std::scoped_lock lock(mutex_);
    if (items_.empty()) return std::make_unique<Item>(arguments...);
    std::unique_ptr<Item> item = std::move(items_.back());
    items_.pop_back();
    return item;
  }

  void give_back(std::unique_ptr<Item> item) {
    const std::scoped_lock lock(mutex_);
    items_.push_back(std::move(item));
  }

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<Item>> items_;
};

}  // namespace e2lab
