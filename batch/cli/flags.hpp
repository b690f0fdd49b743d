#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

// CLI11 binds each flag to a variable and checks it. Its header is slow to compile, so only
// flags.cpp and program.cpp include it.
namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace e2lab {

using Words = std::vector<std::string>;
/// What shell completion offers after each flag.
using Offers = std::map<const CLI::Option*, Words>;

class Flag {
 public:
  Flag(CLI::Option* option, Offers& offers) : option_(option), offers_(&offers) {}

  Flag required();
  Flag excludes(Flag other);
  Flag offer(Words words);

 private:
  CLI::Option* option_;
  Offers* offers_;
};

/// CLI11 takes the next word for the value of "--output=", and "[x]" for a list. This marks such a
/// word so that it does neither, and each flag takes the mark off again.
std::string as_literal_word(std::string word);

/// Declares the flags of one command. `names` is "--seed" or "-o,--output"; without dashes it is a
/// positional argument. `value` is what the help calls the value. A variable keeps what it holds
/// if its flag is not given.
class Flags {
 public:
  Flags(CLI::App& command, Offers& offers) : command_(command), offers_(offers) {}

  Flag toggle(const std::string& names, bool& target, const std::string& help);
  Flag text(const std::string& names, const std::string& value, std::string& target,
            const std::string& help);
  /// `read` gets the value, and may refuse it.
  Flag parsed(const std::string& names, const std::string& value,
              const std::function<void(const std::string&)>& read, const std::string& help);
  /// A flag that may be repeated, or a positional argument of many words.
  Flag texts(const std::string& names, const std::string& value, Words& target,
             const std::string& help);
  Flag choice(const std::string& names, const Words& choices, std::string& target,
              const std::string& help);
  /// Takes 1000000, 1_000_000 and 1e6. For int, std::int64_t and std::uint64_t.
  template <class Whole>
  Flag whole(const std::string& names, const std::string& value, Whole& target, std::int64_t least,
             std::int64_t most, const std::string& help);
  /// Takes 90, 90s, 5m, 36h and 7d.
  Flag seconds(const std::string& names, double& target, double least, double most,
               const std::string& help);

  /// Adds text to the end of the command's help.
  void explain(const std::string& text);

 private:
  CLI::App& command_;
  Offers& offers_;
};

}  // namespace e2lab
