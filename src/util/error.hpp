#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "src/util/text.hpp"

namespace e2lab {

/// Something that the user can put right: a flag, a name or a file. The program exits with 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) {
  throw InputError(fmt::format(format, std::forward<Args>(args)...));
}

[[noreturn]] inline void refuse_choice(std::string_view kind, std::string_view given,
                                       const std::vector<std::string>& choices) {
  refuse("unknown {} '{}'; choose from: {}", kind, excerpt(given), join(choices, ", "));
}

/// An assertion that stays on in every build, so keep it out of the innermost loops.
inline void invariant(bool holds, const char* what) {
  if (!holds) [[unlikely]]
    throw std::logic_error(std::string("a fault in e2lab: this failed: ") + what);
}

/// Calls `work`, and puts `place` in front of any refusal that comes out of it.
template <class Work>
auto at_place(std::string_view place, const Work& work) {
  try {
    return work();
  } catch (const InputError& error) {
    refuse("{}: {}", place, error.what());
  }
}

}  // namespace e2lab
