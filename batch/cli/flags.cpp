#include "batch/cli/flags.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cmath>

#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

constexpr char literal_mark = '\x1F';

/// CLI11 calls `rewrite` with each value, before it converts it.
template <class Rewrite>
CLI::Option* checked(CLI::Option* option, const std::string& value, const Rewrite& rewrite) {
  return option->type_name(value)->transform([=](std::string text) {
    if (text.ends_with(literal_mark)) text.pop_back();
    if (text.empty()) refuse("{} is given an empty value", option->get_name());
    return rewrite(option->get_name(), text);
  });
}

std::string as_given(const std::string& /*name*/, const std::string& text) { return text; }

std::optional<std::int64_t> whole_number(std::string digits) {
  std::erase(digits, '_');
  if (const auto value = to_number<std::int64_t>(digits)) return value;
  constexpr double exact_in_a_double = 9e15;
  const double value = to_number<double>(digits).value_or(NAN);
  if (std::abs(value) < exact_in_a_double && value == std::floor(value))
    return static_cast<std::int64_t>(value);
  return std::nullopt;
}

}  // namespace

std::string as_literal_word(std::string word) {
  if (word.ends_with('=') || word.ends_with(']') || word.ends_with(literal_mark))
    word += literal_mark;
  return word;
}

Flag Flag::required() { return {option_->required(), *offers_}; }

Flag Flag::excludes(Flag other) { return {option_->excludes(other.option_), *offers_}; }

Flag Flag::offer(Words words) {
  (*offers_)[option_] = std::move(words);
  return *this;
}

Flag Flags::toggle(const std::string& names, bool& target, const std::string& help) {
  return {command_.add_flag(names, target, help)->disable_flag_override(), offers_};
}

Flag Flags::text(const std::string& names, const std::string& value, std::string& target,
                 const std::string& help) {
  return {checked(command_.add_option(names, target, help), value, as_given), offers_};
}

Flag Flags::parsed(const std::string& names, const std::string& value,
                   const std::function<void(const std::string&)>& read, const std::string& help) {
  const auto placed = [=](const std::string& text) { at_place(names, [&] { read(text); }); };
  return {checked(command_.add_option_function<std::string>(names, placed, help), value, as_given),
          offers_};
}

Flag Flags::texts(const std::string& names, const std::string& value, Words& target,
                  const std::string& help) {
  return {checked(command_.add_option(names, target, help), value, as_given)
              ->allow_extra_args(!names.starts_with('-')),
          offers_};
}

Flag Flags::choice(const std::string& names, const Words& choices, std::string& target,
                   const std::string& help) {
  const auto among = [choices](const std::string& name, const std::string& text) {
    if (std::ranges::count(choices, text) == 0) refuse_choice(name, text, choices);
    return text;
  };
  return Flag(checked(command_.add_option(names, target, help), join(choices, "|"), among), offers_)
      .offer(choices);
}

template <class Whole>
Flag Flags::whole(const std::string& names, const std::string& value, Whole& target,
                  std::int64_t least, std::int64_t most, const std::string& help) {
  const auto in_range = [=](const std::string& name, const std::string& text) {
    const auto number = whole_number(text);
    if (!number || *number < least || *number > most)
      refuse("{} must be a whole number from {} to {}, not '{}'", name, least, most, excerpt(text));
    return std::to_string(*number);
  };
  return {checked(command_.add_option(names, target, help), value, in_range), offers_};
}

using Text = const std::string&;
template Flag Flags::whole(Text, Text, int&, std::int64_t, std::int64_t, Text);
template Flag Flags::whole(Text, Text, std::int64_t&, std::int64_t, std::int64_t, Text);
template Flag Flags::whole(Text, Text, std::uint64_t&, std::int64_t, std::int64_t, Text);

Flag Flags::seconds(const std::string& names, double& target, double least, double most,
                    const std::string& help) {
  const auto in_range = [=](const std::string& name, const std::string& text) {
    const double number = to_seconds(text).value_or(NAN);
    if (!(number >= least && number <= most))
      refuse("{} must be a number from {} to {}, not '{}'; or a time such as 90s, 36h or 7d", name,
             least, most, excerpt(text));
    // In hexadecimal, so that it is rounded once: a stored budget must compare equal.
    return fmt::format("{:a}", number);
  };
  return {checked(command_.add_option(names, target, help), "S|5m|36h|7d", in_range), offers_};
}

void Flags::explain(const std::string& text) {
  command_.footer(command_.get_footer() + "\n\n" + text);
}

}  // namespace e2lab
