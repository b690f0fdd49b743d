#include "src/search/formula.hpp"

#include <dlfcn.h>

#include <cmath>

#include "src/util/error.hpp"
#include "src/util/module.hpp"

namespace e2lab {

std::string_view muparser_module_bytes();

namespace {

const std::vector<std::string> function_names = {"min",   "max",  "abs", "exp", "log",
                                                 "floor", "sqrt", "sin", "cos", "mod"};

/// A name, a number, a sign such as "<=", or a run of letters that are not ASCII.
std::string_view first_word(std::string_view text) {
  const auto run_of = [&](const auto& belongs) {
    return text.substr(0, std::ranges::find_if_not(text, belongs) - text.begin());
  };
  const auto is_foreign = [](unsigned char letter) { return letter > 127; };
  const auto is_in_name = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_';
  };
  if (text.front() == '.' || std::isdigit(static_cast<unsigned char>(text.front())) != 0) {
    double number = 0;
    const char* end = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
    return text.substr(0, std::max<std::size_t>(end - text.data(), 1));
  }
  if (is_foreign(text.front())) return run_of(is_foreign);
  if (is_in_name(text.front())) return run_of(is_in_name);
  for (const std::string_view pair : {"<=", ">=", "==", "!=", "&&", "||", "**"}) {
    if (text.starts_with(pair)) return text.substr(0, 2);
  }
  return text.substr(0, 1);
}

std::vector<std::string_view> words_in(std::string_view text) {
  std::vector<std::string_view> words;
  for (; !(text = trim(text)).empty(); text.remove_prefix(words.back().size()))
    words.push_back(first_word(text));
  return words;
}

constexpr std::string_view arithmetic = "+ - * / ^ ( )";
constexpr std::string_view comparisons = "< <= > >= == !=";
/// What stands between two comparisons that have nothing to do with each other.
constexpr std::string_view connectives = "&& || ? : ,";

bool is_among(std::string_view word, std::string_view signs) {
  return std::ranges::count(split(signs, " "), word) > 0;
}

}  // namespace

std::vector<Parameter> with_formula(std::vector<Parameter> own, Parameter formula) {
  own.push_back(std::move(formula));
  for (const std::string_view name : constant_names)
    own.push_back({name, "a number for the formula", Parameter::constant, 1, -1e9, 1e9});
  return own;
}

bool mentions(std::string_view formula, std::string_view word) {
  return std::ranges::count(words_in(formula), word) > 0;
}

void for_some_mixes(std::span<const Tried> inputs,
                    const std::function<void(std::span<const int>)>& try_mix) {
  std::vector<int> mix(inputs.size());
  for (std::size_t varied = 0; varied < inputs.size(); ++varied) {
    std::size_t mixes = 1;
    for (std::size_t i = 0; i < inputs.size(); ++i) mixes *= i == varied ? 1 : inputs[i].few.size();
    for (int value = inputs[varied].least; value <= inputs[varied].most; ++value) {
      mix[varied] = value;
      for (std::size_t number = 0; number < mixes; ++number) {
        for (std::size_t i = 0, digits = number; i < inputs.size(); ++i) {
          if (i == varied) continue;
          mix[i] = inputs[i].few[digits % inputs[i].few.size()];
          digits /= inputs[i].few.size();
        }
        try_mix(mix);
      }
    }
  }
}

Formula::Formula(const Choice& choice) {
  const OperatorInfo& info = *choice.info;
  const bool named = info.runs_as != nullptr;
  text_ = named ? info.formula : choice.literal;
  parse(choice, *std::ranges::find((named ? *info.runs_as : info).parameters, Parameter::formula,
                                   &Parameter::kind));
}

Formula::Formula(const Choice& choice, std::string_view parameter) : text_(choice.size_formula) {
  parse(choice, *std::ranges::find(choice.info->parameters, parameter, &Parameter::name));
}

void Formula::parse(const Choice& choice, const Parameter& parameter) {
  name_ = parameter.name;
  variables_ = parameter.words;
  values_.resize(variables_.size());
  // The text of a named formula uses its operator's parameters.
  const bool is_named = choice.info->runs_as != nullptr && parameter.kind == Parameter::formula;
  for (const Parameter& each : choice.info->parameters) {
    if (!is_named && each.kind != Parameter::constant) continue;
    variables_.emplace_back(each.name);
    values_.push_back(choice.real(each.name));
  }
  check_words();

  static const auto parse_expression = reinterpret_cast<decltype(&e2lab_parse_expression)>(
      dlsym(load_module(muparser_module_bytes(), "muParser"), "e2lab_parse_expression"));
  ParsedExpression parsed;
  // muParser wants a function's bracket right after its name. The swap moves no other word.
  std::string tight = text_;
  for (std::size_t at = 0; (at = tight.find(" (", at)) != std::string::npos; at += 2)
    std::swap(tight[at], tight[at + 1]);
  parse_expression(tight, variables_, parsed);
  if ((expression_ = std::move(parsed.expression))) return;
  // muParser points now at a word's start and now past its end, so take the last that begins there.
  const std::string_view blamed = trim(parsed.word);
  const std::vector<std::string_view> words = words_in(text_);
  std::string_view word = words.back();
  for (const std::string_view each : words) {
    if (!blamed.empty() && each == first_word(blamed) &&
        each.data() - text_.data() <= parsed.near + 1)
      word = each;
  }
  refuse_at(word.data() - text_.data(), word, parsed.cause);
}

// muParser would also take assignments, strings and lists of results.
void Formula::check_words() const {
  if (text_.empty() || text_.size() > max_formula_length)
    refuse("{} must be a formula of 1 to {} characters", name_, max_formula_length);
  std::vector<std::size_t> open;  // the offsets of the brackets
  std::vector<bool> compared;     // at each depth of brackets, since the last connective
  for (const std::string_view word : words_in(text_)) {
    const std::size_t offset = word.data() - text_.data();
    if (word == "=") refuse_at(offset, word, "a formula cannot assign; compare with ==");
    if (word == "**") refuse_at(offset, word, "write a power with ^");
    if (word == "," && open.empty()) refuse_at(offset, word, "write a decimal with a point");
    if (word == ")" && open.empty()) refuse_at(offset, word, "it closes no bracket");
    if (word == ")") open.pop_back();
    if (word == "(") open.push_back(offset);
    compared.resize(open.size() + 1);
    // muParser would compare the 0 or 1 of the first with the third value.
    if (is_among(word, comparisons) && compared.back())
      refuse_at(offset, word, "comparisons do not chain; write 0 < x < 3 as 0 < x && x < 3");
    const bool compares_or_connects = is_among(word, comparisons) || is_among(word, connectives);
    if (compares_or_connects) compared.back() = is_among(word, comparisons);
    if (!compares_or_connects && !is_among(word, arithmetic) && !to_number<double>(word) &&
        std::ranges::count(variables_, word) == 0 &&
        std::ranges::count(function_names, word) == 0) {
      refuse_at(offset, word,
                fmt::format("it is unknown; use numbers, + - * / ^ < <= > >= == != && || ?:, {}, "
                            "and the functions {}",
                            join(variables_, ", "), join(function_names, ", ")));
    }
  }
  if (!open.empty()) refuse_at(open.back(), "(", "it is never closed");
}

void Formula::refuse_at(std::size_t offset, std::string_view word, std::string_view why) const {
  refuse("{} '{}': '{}' at position {}: {}", name_, excerpt(text_), excerpt(word), offset + 1, why);
}

double Formula::operator()(std::initializer_list<double> inputs) {
  std::ranges::copy(inputs, values_.begin());
  const double result = expression_->value(values_);
  if (std::isnan(result)) refuse_result("no number");
  return result;
}

void Formula::refuse_result(std::string_view why) const {
  std::vector<std::string> used;
  for (std::size_t i = 0; i < variables_.size(); ++i) {
    if (uses(variables_[i])) used.push_back(fmt::format("{} = {:.4g}", variables_[i], values_[i]));
  }
  refuse("{} '{}' gives {}{}{}", name_, excerpt(text_), why, used.empty() ? "" : " at ",
         join(used, ", "));
}

}  // namespace e2lab
