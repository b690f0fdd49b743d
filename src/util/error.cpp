#include "src/util/error.hpp"

#include "src/util/text.hpp"

namespace e2lab {

void refuse_choice(std::string_view kind, std::string_view given,
                   const std::vector<std::string>& choices) {
  refuse("unknown {} '{}'; choose from: {}", kind, excerpt(given), join(choices, ", "));
}

}  // namespace e2lab
