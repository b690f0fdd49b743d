#include "batch/cli/hunt_log.hpp"

#include <fmt/format.h>

#include "batch/cli/console.hpp"
#include "batch/cli/single_runs.hpp"
#include "batch/record/fields.hpp"
#include "batch/report/sections.hpp"
#include "src/puzzle/score.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

constexpr double seconds_between_lines = 10;

}  // namespace

HuntListener HuntLog::listener() {
  const auto begun = [this](std::uint64_t done) {
    if (options_.quiet) return;
    tell(fmt::format("rounds of {}{}; {} already in {}{}; threads {}, {}", hunt_.variant.name,
                     hunt_.rounds > 0 ? fmt::format(", {} to do", hunt_.own_rounds() - done) : "",
                     done, options_.output,
                     best_.board.empty() ? "" : fmt::format(", with a best of {}", best_.score),
                     machine_.threads, machine_.kernels->name));
  };
  return {[this](const Record& record) { count(record); }, begun,
          [this](const Record& record) { stored(record); }, warn};
}

bool HuntLog::count(const Record& record) {
  if (record.variant == hunt_.variant.name && record.revision == hunt_.variant.recipe.revision())
    yield_.add(record.score, record.seconds);
  if (!best_.board.empty() && record.score <= best_.score) return false;
  best_ = record;
  return true;
}

void HuntLog::stored(const Record& record) {
  const bool is_best = count(record);
  if (options_.json) {
    print_line(run_fields(record, *hunt_.puzzle)
                   .add("new_best", is_best)
                   .add("repeat", repeat_command(record))
                   .json());
    flush_output();
  } else if (is_best) {
    print_record(record, *hunt_.puzzle, false, repeat_command(record));
  }
  if (options_.quiet || (!is_best && silent_.seconds() < seconds_between_lines)) return;
  tell(status());
  silent_ = Clock();
}

std::string HuntLog::repeat_command(const Record& record) const {
  std::vector<std::string> words = {"solve", "--puzzle", options_.puzzle, "--seed",
                                    std::to_string(record.seed)};
  words.insert(words.end(), options_.reading.begin(), options_.reading.end());
  for (const auto& [name, value] : beam_settings(hunt_.variant.recipe)) {
    words.emplace_back(name == "width" ? "--width" : "--set");
    words.push_back(name == "width" ? value : fmt::format("{}={}", name, value));
  }
  // Less memory would make it keep fewer states, or refuse.
  if (machine_.beam_memory > default_beam_memory)
    words.insert(words.end(), {"--memory", std::to_string(machine_.beam_memory >> 20U)});
  return shell_command(words);
}

std::string HuntLog::status() const {
  std::vector<std::string> rates;
  for (const Chance& chance : yield_.chances(3, yield_.best()))
    rates.push_back(fmt::format("{}: {}", chance.score, compact(chance.finds_a_core_hour())));
  std::string line = fmt::format("{}, best {}; finds a core-hour of {}",
                                 counted(yield_.rounds(), "round"), best_.score, join(rates, ", "));
  if (best_.score >= score_bound(*hunt_.puzzle)) return line;
  if (const std::optional<Chance> next = yield_.chance(best_.score + 1))
    line += fmt::format("; a {} in {}", next->score, describe(*next));
  return line;
}

void HuntLog::conclude() const {
  if (options_.quiet) return;
  if (yield_.rounds() == 0)
    return tell("No round of this width has ended yet. The same command resumes.");
  const Page page = {
      Paragraph{fmt::format("{} holds {} of {}, from {}. Its best on {} is {}.", options_.output,
                            counted(yield_.rounds(), "round"), hunt_.variant.name,
                            core_duration(yield_.core_seconds()), best_.puzzle, best_.score)},
      yield_table(yield_.chances(4, score_bound(*hunt_.puzzle)))};
  tell(trim(page_text(page, false)));
}

}  // namespace e2lab
