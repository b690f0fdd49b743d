#include "batch/cli/command.hpp"

#include <cmath>

#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {

const std::vector<std::string>& Arguments::all(const std::string& name) const {
  static const std::vector<std::string> none;
  const auto found = values.find(name);
  return found == values.end() ? none : found->second;
}

std::string Arguments::text(const std::string& name, const std::string& fallback) const {
  return has(name) ? all(name).front() : fallback;
}

std::int64_t Arguments::whole(const std::string& name, std::int64_t least, std::int64_t most,
                              std::int64_t fallback) const {
  if (!has(name)) return fallback;
  std::string digits = text(name);
  std::erase(digits, '_');
  auto value = to_number<std::int64_t>(digits);
  constexpr double exact_in_a_double = 9e15;
  const double real_value = to_number<double>(digits).value_or(NAN);
  if (!value && std::abs(real_value) < exact_in_a_double && real_value == std::floor(real_value))
    value = static_cast<std::int64_t>(real_value);
  if (!value || *value < least || *value > most)
    refuse("{} must be a whole number from {} to {}, not '{}'", name, least, most,
           excerpt(text(name)));
  return *value;
}

double Arguments::real(const std::string& name, double least, double most) const {
  if (!has(name)) return 0;
  const double value = to_number<double>(text(name)).value_or(NAN);
  if (!(value >= least && value <= most))
    refuse("{} must be a number from {} to {}, not '{}'", name, least, most, excerpt(text(name)));
  return value;
}

void Arguments::exclude(const std::string& one, const std::string& other) const {
  if (has(one) && has(other)) refuse("give {} or {}, not both", one, other);
}

const std::vector<Command>& all_commands() {
  static const std::vector<Command> commands = {
      run_command(),      grid_command(),      cas_command(),     solve_command(),
      verify_command(),   show_command(),      convert_command(), generate_command(),
      variants_command(), report_command(),    export_command(),  merge_command(),
      replay_command(),   completion_command()};
  return commands;
}

}  // namespace e2lab
