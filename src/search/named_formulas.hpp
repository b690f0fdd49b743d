#pragma once

#include "src/search/operator.hpp"

namespace e2lab {

/// `operators`, and then the named formulas of data/named-formulas.json that one of them runs. Each
/// fixes that operator's formula, and has parameters of its own in place of a, b and c.
std::vector<const OperatorInfo*> with_named_formulas(std::vector<const OperatorInfo*> operators);

}  // namespace e2lab
