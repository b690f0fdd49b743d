#pragma once

#include <string>
#include <unordered_map>

#include "batch/record/record.hpp"
#include "src/util/random.hpp"

namespace e2lab {

/// Gives two records equal keys exactly if they stand for the same run.
class RunKeys {
 public:
  struct Key {
    std::int64_t seed;
    std::int32_t series;
    std::int32_t frame;
    bool operator==(const Key&) const = default;
  };
  struct Hash {
    std::size_t operator()(const Key& key) const {
      return combine(combine(key.seed, key.series), key.frame);
    }
  };

  Key of(const Record& record) {
    std::string names = record.variant + '\n' + record.puzzle + '\n' + record.rules + '\n' +
                        std::to_string(record.revision);
    if (is_attempt(record.variant)) names += '\n' + std::to_string(record.outcome());
    return {record.seed, series_.try_emplace(std::move(names), series_.size()).first->second,
            record.frame};
  }

 private:
  std::unordered_map<std::string, std::int32_t> series_;
};

}  // namespace e2lab
