#pragma once

#include "src/search/operator.hpp"

namespace e2lab {

/// The accept operators of data/named-formulas.json. Each is `formula` with a fixed `keep`, and
/// with parameters of its own in place of a, b and c.
std::vector<const OperatorInfo*> named_formulas();

}  // namespace e2lab
