#include "batch/run/solve.hpp"

#include "batch/plan/variant.hpp"
#include "src/start/guided.hpp"

namespace e2lab {
namespace {

constexpr std::size_t least_memory = std::size_t{8} << 10U;

/// An attempt is named by its number, and by each parameter in which it departs from the defaults,
/// so that unlike solves can be merged.
VariantEntry entry_of(const Attempt& attempt, const VariantEntry& planned) {
  const std::string numbered = fmt::format("solve/attempt={}", attempt.number);
  VariantEntry entry{.name = numbered,
                     .parent = planned.name,
                     .change = "start: " + attempt.recipe[Axis::start].text(),
                     .family = planned.family,
                     .recipe = attempt.recipe.text(),
                     .board = planned.board,
                     .seconds = attempt.budget.seconds,
                     .revision = attempt.recipe.revision(),
                     .kind = row_kind::attempt.name};
  for (const auto& [name, value] : beam_settings(attempt.recipe)) {
    if (name != "width" && name != "attempt") entry.name += fmt::format("/{}={}", name, value);
  }
  if (entry.name.size() > max_name_bytes)
    entry.name = fmt::format("{}/{:016x}", numbered, hash_of(entry.name));
  return entry;
}

}  // namespace

SolveSource::SolveSource(Job planned, Catalog catalog, const Budget& budget, const Machine& machine)
    : planned_(std::move(planned)),
      catalog_(std::move(catalog)),
      budget_(budget),
      stop_(*machine.stop),
      attempt_{beam_options_of(*planned_.recipe).attempt, *planned_.recipe} {
  planned_.recipe = &attempt_.recipe;
  planned_.anytime = true;
  planned_.most_memory = machine.memory();
}

Catalog SolveSource::catalog() const {
  return budget_.timed() ? Catalog{catalog_.puzzles} : catalog_;
}

void SolveSource::found(const Record& record) {
  if (budget_.timed() || record.identity() != planned_.record.identity()) return;
  best = record;
  was_stored = true;
}

void SolveSource::begin(const Catalog& stored) {
  stopwatch_ = {};
  if (!budget_.timed()) return;
  // A second solve into one file gets other random streams than the first.
  int first_attempt = 0;
  for (const VariantEntry& variant : stored.variants) {
    const auto recipe = Recipe::if_known(variant.recipe);
    if (variant.kind == row_kind::attempt.name && recipe &&
        (*recipe)[Axis::start].info == &GuidedStart::info())
      first_attempt = std::max(first_attempt, beam_options_of(*recipe).attempt + 1);
  }
  planned_.budget = budget_;
  policy_.emplace(beam_options_of(attempt_.recipe), planned_.spec(), first_attempt);
}

std::optional<Job> SolveSource::next() {
  if (best && (!policy_ || stop_.requested())) return std::nullopt;
  if (policy_ && !std::exchange(tries_again_, false)) {
    std::optional<Attempt> attempt = policy_->next();
    if (!attempt) return std::nullopt;
    attempt_ = *std::move(attempt);
  }
  planned_.budget = attempt_.budget;
  return planned_;
}

Record SolveSource::row_of(const Job& job, RunResult result, const Machine& machine,
                           Catalog& more) {
  if (policy_) policy_->note(result);
  // A beam that a stop has narrowed is not what its width gives. It becomes an attempt, whose tape
  // holds its widths.
  if (!policy_ && result.opening.stopped_tape) {
    BeamOptions options = beam_options_of(attempt_.recipe);
    options.width = 0;
    attempt_ = {attempt_.number, beam_recipe(options), {.seconds = result.seconds}};
    result.tape = *result.opening.stopped_tape;
  }
  Job named = job;
  if (attempt_.recipe.paced()) {
    const VariantEntry& entry =
        more.variants.emplace_back(entry_of(attempt_, catalog_.variants.front()));
    named.record.variant = entry.name;
    named.record.revision = entry.revision;
    named.record.kind = entry.kind;
  }
  return named.finished(std::move(result), machine);
}

void SolveSource::finished(const Job& /*job*/, const Record& record,
                           std::optional<std::uint64_t> row) {
  const double cpu_seconds = record.cpu_seconds + (best ? best->cpu_seconds : 0);
  if (!best || record.score > best->score) std::tie(best, best_row) = std::pair(record, row);
  best->seconds = stopwatch_.seconds();
  best->cpu_seconds = cpu_seconds;
}

bool SolveSource::survives_lack_of_memory() {
  if (!policy_) return false;
  if ((planned_.most_memory /= 2) < least_memory) {
    policy_.reset();
    return best.has_value();
  }
  attempt_.budget.seconds =
      std::clamp(budget_.seconds - stopwatch_.seconds(), 1e-6, attempt_.budget.seconds);
  return tries_again_ = true;
}

}  // namespace e2lab
