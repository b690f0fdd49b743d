#include "batch/cli/shown_hunt.hpp"

#include <algorithm>
#include <filesystem>

#include "batch/cli/print_run.hpp"
#include "batch/record/fields.hpp"
#include "batch/report/sections.hpp"
#include "src/puzzle/score.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

constexpr double seconds_between_lines = 10;

/// Whether an argument names input that is gone once it has been read.
bool names_a_stream(const std::string& word) {
  std::error_code absent;
  return word == "-" || word.starts_with("/dev/fd/") || word == "/dev/stdin" ||
         std::filesystem::is_fifo(word, absent);
}

}  // namespace

ShownHunt::ShownHunt(const Hunt& hunt, const Destination& destination, Stop& stop,
                     const Machine& machine, const SearchCommand& command, std::string puzzle)
    : HuntSource(hunt, destination, stop),
      machine_(machine),
      command_(command),
      puzzle_(std::move(puzzle)) {}

void ShownHunt::found(const Record& record) {
  HuntSource::found(record);
  count(record);
}

void ShownHunt::begin(const Catalog& /*stored*/) {
  if (command_.quiet) return;
  tell(fmt::format("rounds of {}{}; {} already in {}{}; threads {}, {}", hunt_.variant.name,
                   hunt_.rounds > 0 ? fmt::format(", {} to do", hunt_.own_rounds() - done_) : "",
                   done_, command_.output,
                   best_ < 0 ? "" : fmt::format(", with a best of {}", best_), machine_.threads,
                   machine_.kernels->name));
  // Ever more seldom, so that a week's log stays short.
  ticker_.emplace(1, [this, clock = Stopwatch(), next = 2.0](const Stop& /*stop*/) mutable {
    if (clock.seconds() < next) return;
    next += std::min(next / 2, 600.0);
    if (const auto rounds = progress(); !rounds.empty()) tell("under way: " + describe(rounds));
  });
}

void ShownHunt::finished(const Job& job, const Record& record, std::optional<std::uint64_t> row) {
  HuntSource::finished(job, record, row);
  if (!row) return;
  const bool is_best = count(record);
  if (command_.json) {
    Fields fields = Fields().add_run(record, hunt_.puzzle);
    fields.add("new_best", is_best).add("repeat", repeat_command(record, *row));
    if (!record.origin.empty()) fields.add("same_as_start", record.changed == 0);
    print_line(fields.json());
    flush_output();
  } else if (is_best) {
    print_record(record, hunt_.puzzle, false, repeat_command(record, *row));
  }
  if (command_.quiet || (!is_best && silent_.seconds() < seconds_between_lines)) return;
  tell(status());
  silent_ = {};
}

void ShownHunt::conclude() {
  ticker_.reset();
  if (yield_.repeats_itself()) warn(repeats_warning(yield_, hunt_.variant.name));
  if (command_.quiet) return;
  if (best_ >= enough_) {
    tell(fmt::format(
        "{}: {} holds a {}.",
        hunt_.target > 0 && best_ >= hunt_.target ? "The target is met" : "No board is better",
        command_.output, best_));
  } else if (hunt_.rounds == 0 || done_ < hunt_.own_rounds()) {
    tell(yield_.rounds() == 0 ? "No round of this hunt has ended yet. The same command resumes."
                              : "The same command resumes.");
  }
  if (yield_.rounds() == 0) return;
  Page page;
  page.say("{} holds {} of {}, from {}. {}", command_.output, counted(yield_.rounds(), "round"),
           hunt_.variant.name, core_duration(yield_.core_seconds()),
           best_ < 0 ? "None found a new board."
                     : fmt::format("Its best on {} is {}.", hunt_.puzzle.name, best_));
  if (yield_.best() > 0)
    page.emplace_back(yield_table(yield_.chances(4, score_bound(hunt_.puzzle))));
  tell(trim(page_text(page, false)));
}

bool ShownHunt::count(const Record& record) {
  if (is_own(record)) yield_.add(record, hunt_.puzzle);
  return is_find(record) && std::exchange(best_, std::max(best_, record.score)) < record.score;
}

std::string ShownHunt::repeat_command(const Record& record, std::uint64_t row) const {
  Words words = {"solve", "--puzzle", as_argument(puzzle_), "--seed", std::to_string(record.seed)};
  std::ranges::copy(command_.reading.words(), std::back_inserter(words));
  for (const auto& [name, value] : beam_settings(hunt_.variant.recipe)) {
    words.emplace_back(name == "width" ? "--width" : "--set");
    words.push_back(name == "width" ? value : fmt::format("{}={}", name, value));
  }
  if (!record.given.empty() || std::ranges::any_of(words, names_a_stream))
    words = replay_words(command_.output, row);
  // Less memory would make it keep fewer states, or refuse.
  add_memory_flag(words, machine_);
  return shell_command(words);
}

std::string ShownHunt::status() const {
  if (best_ < 0) return counted(yield_.rounds(), "round") + ", and no new board";
  std::vector<std::string> rates;
  for (const Chance& chance : yield_.chances(3, yield_.best()))
    rates.push_back(fmt::format("{}: {}", chance.score, compact(chance.finds_a_core_hour())));
  std::string line = fmt::format("{}, best {}; finds a core-hour of {}",
                                 counted(yield_.rounds(), "round"), best_, join(rates, ", "));
  if (yield_.repeats_itself()) line += "; " + counted(yield_.repeats(), "repeat");
  if (best_ >= score_bound(hunt_.puzzle)) return line;
  if (const std::optional<Chance> next = yield_.chance(best_ + 1))
    line += fmt::format("; a {} in {}", next->score, describe(*next));
  return line;
}

}  // namespace e2lab
