#pragma once

#include "src/search/operator.hpp"

namespace e2lab {

inline Parameter patience_parameter() {
  return {"patience", "the iterations to wait for a new best", Parameter::whole, 400, 1, 2e9};
}

}  // namespace e2lab
