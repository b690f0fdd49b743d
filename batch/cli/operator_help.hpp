#pragma once

#include "batch/report/page.hpp"
#include "src/search/operator.hpp"

// What the operators say about themselves, laid out for `variants` and for the help.

namespace e2lab {

Page operator_page();
/// A JSON line for each operator.
std::string operator_lines();
/// The parameters of one operator, for the end of a command's help.
std::string parameter_help(const OperatorInfo& info);
/// Every operator and its parameters, likewise.
std::string operator_help();

}  // namespace e2lab
