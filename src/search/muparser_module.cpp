#include "src/search/muparser_module.hpp"

#include <muParser.h>

#include <algorithm>
#include <cmath>

namespace e2lab {
namespace {

/// Like arithmetic, it gives no number if any value is none.
template <bool Highest>
double extreme(const double* values, int count) {
  if (std::any_of(values, values + count, [](double value) { return std::isnan(value); }))
    return NAN;
  return *(Highest ? std::max_element(values, values + count)
                   : std::min_element(values, values + count));
}

/// The remainder with the sign of the divisor, so that it repeats evenly through 0.
double modulo(double value, double divisor) {
  const double rest = std::fmod(value, divisor);
  return rest != 0 && (rest < 0) != (divisor < 0) ? rest + divisor : rest;
}

class MuExpression : public Expression {
 public:
  MuExpression(const std::string& text, const std::vector<std::string>& variables)
      : values_(variables.size()) {
    // What is built in, and how the optimizer rounds, differ between muParser's releases.
    parser_.ClearFun();
    parser_.ClearConst();
    parser_.EnableOptimizer(false);
    parser_.DefineFun("min", extreme<false>);
    parser_.DefineFun("max", extreme<true>);
    parser_.DefineFun("abs", static_cast<mu::fun_type1>([](double x) { return std::abs(x); }));
    parser_.DefineFun("exp", static_cast<mu::fun_type1>([](double x) { return std::exp(x); }));
    parser_.DefineFun("log", static_cast<mu::fun_type1>([](double x) { return std::log(x); }));
    parser_.DefineFun("floor", static_cast<mu::fun_type1>([](double x) { return std::floor(x); }));
    parser_.DefineFun("sqrt", static_cast<mu::fun_type1>([](double x) { return std::sqrt(x); }));
    parser_.DefineFun("sin", static_cast<mu::fun_type1>([](double x) { return std::sin(x); }));
    parser_.DefineFun("cos", static_cast<mu::fun_type1>([](double x) { return std::cos(x); }));
    parser_.DefineFun("mod", modulo);
    for (std::size_t i = 0; i < variables.size(); ++i) parser_.DefineVar(variables[i], &values_[i]);
    parser_.SetExpr(text);
    parser_.Eval();  // which parses it
  }

  double value(std::span<const double> variables) override {
    std::ranges::copy(variables, values_.begin());
    return parser_.Eval();
  }

 private:
  std::vector<double> values_;
  mu::Parser parser_;
};

ParsedExpression failure(const mu::ParserError& error) {
  constexpr int end = 1'000'000;
  const std::string& word = error.GetToken();
  const int near = error.GetPos() < 0 ? end : error.GetPos();
  switch (error.GetCode()) {
    case mu::ecUNEXPECTED_EOF:
      return {nullptr, "the formula ends too soon"};
    case mu::ecMISSING_ELSE_CLAUSE:
      return {nullptr, "it needs a ':'", "?", near};
    case mu::ecMISPLACED_COLON:
      return {nullptr, "it follows no '?'", ":", near};
    case mu::ecTOO_MANY_PARAMS:
      return {nullptr, word == "mod" ? "it takes two values" : "it takes one value", word, near};
    case mu::ecTOO_FEW_PARAMS:
      return {nullptr, word == "mod" ? "it takes two values" : "it needs a value", word, near};
    case mu::ecUNEXPECTED_ARG:
      return {nullptr, "write a decimal with a point", ",", near};
    default:
      return {nullptr, "it makes no sense there", word, near};
  }
}

}  // namespace

void e2lab_parse_expression(const std::string& text, const std::vector<std::string>& variables,
                            ParsedExpression& parsed) {
  try {
    parsed.expression = std::make_unique<MuExpression>(text, variables);
  } catch (const mu::ParserError& error) {
    parsed = failure(error);
  }
}

}  // namespace e2lab
