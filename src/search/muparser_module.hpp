#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

// All that the program and the module with muParser know of each other.

namespace e2lab {

class Expression {
 public:
  virtual ~Expression() = default;
  /// With a value for each of its variables, in their order.
  virtual double value(std::span<const double> variables) = 0;
};

/// An expression, or why there is none.
struct ParsedExpression {
  std::unique_ptr<Expression> expression;
  std::string cause;
  std::string word;  ///< at fault; empty if it is the end of the text, or all of it
  int near = -1;     ///< the offset of that word's start or end, if it is known
};

extern "C" void e2lab_parse_expression(const std::string& text,
                                       const std::vector<std::string>& variables,
                                       ParsedExpression& parsed);

}  // namespace e2lab
