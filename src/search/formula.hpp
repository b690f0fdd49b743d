#pragma once

#include <functional>
#include <initializer_list>

#include "src/search/muparser_module.hpp"
#include "src/search/operator.hpp"

namespace e2lab {

inline constexpr std::size_t max_formula_length = 1000;

/// `own`, then `formula`, then the constants a, b and c.
std::vector<Parameter> with_formula(std::vector<Parameter> own, Parameter formula);

/// Whether a formula has that word in it.
bool mentions(std::string_view formula, std::string_view word);

/// The values of an input that a check tries: all from `least` to `most`, and a `few`.
struct Tried {
  int least;
  int most;
  std::vector<int> few;
};

/// For inputs with too many mixes to try all: each value of each, with the few of all the others.
void for_some_mixes(std::span<const Tried> inputs,
                    const std::function<void(std::span<const int>)>& try_mix);

/// The formula of an operator, with the values of its constants. It is far too slow for every
/// iteration, so operators keep its values in tables. One thread may use it at a time.
class Formula {
 public:
  /// Refuses a formula that is not plain arithmetic, naming the word and its place.
  explicit Formula(const Choice& choice);
  /// The same for a number of cells that is given as a formula.
  Formula(const Choice& choice, std::string_view parameter);

  [[nodiscard]] bool uses(std::string_view input) const { return mentions(text_, input); }
  /// With a value for each input, in the order of its parameter's `words`. Refuses a result that
  /// is no number.
  double operator()(std::initializer_list<double> inputs);
  /// Refuses the last result, and says for which inputs it came.
  [[noreturn]] void refuse_result(std::string_view why) const;

 private:
  void parse(const Choice& choice, const Parameter& parameter);
  void check_words() const;
  /// `offset` is that of the word in the text.
  [[noreturn]] void refuse_at(std::size_t offset, std::string_view word,
                              std::string_view why) const;

  std::string_view name_;
  std::string text_;
  std::vector<std::string> variables_;  // the inputs, and then the constants
  std::vector<double> values_;
  std::unique_ptr<Expression> expression_;
};

}  // namespace e2lab
