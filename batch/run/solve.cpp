#include "batch/run/solve.hpp"

#include "src/start/guided.hpp"

namespace e2lab {
namespace {

constexpr std::size_t least_memory = std::size_t{8} << 10U;

/// An attempt is named by its number, and by each parameter in which it departs from a plain solve,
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
                     .kind = row_kind::attempt};
  for (const auto& [name, value] : beam_settings(attempt.recipe)) {
    if (name != "width" && name != "attempt") entry.name += fmt::format("/{}={}", name, value);
  }
  if (entry.name.size() > max_name_bytes)
    entry.name = fmt::format("{}/{:016x}", numbered, hash_of(entry.name));
  return entry;
}

}  // namespace

Catalog SolveSource::catalog() const {
  Catalog catalog = plan_.catalog();
  if (budget_.timed()) catalog.variants.clear();
  return catalog;
}

// A second solve into one file gets other random streams than the first.
void SolveSource::begin(const Catalog& stored) {
  for (const VariantEntry& variant : stored.variants) {
    const auto recipe =
        variant.kind == row_kind::attempt ? Recipe::if_known(variant.recipe) : std::nullopt;
    if (recipe && (*recipe)[Axis::start].info == &GuidedStart::info())
      first_attempt_ = std::max(first_attempt_, beam_options_of(*recipe).attempt + 1);
  }
}

Job SolveSource::job_of(Attempt attempt) {
  attempt_ = std::move(attempt);
  Job job = *planned_;
  job.recipe = &attempt_.recipe;
  job.budget = attempt_.budget;
  job.anytime = true;
  job.most_memory = memory_;
  return job;
}

std::optional<Job> SolveSource::next() {
  if (std::exchange(tries_again_, false)) return job_of(attempt_);
  if (policy_ && !stop_.requested()) {
    if (std::optional<Attempt> attempt = policy_->next()) return job_of(*std::move(attempt));
  }
  conclude();
  if (planned_ && stop_.requested()) return std::nullopt;
  planned_ = GridSource::next();
  if (!planned_) return std::nullopt;
  stopwatch_ = {};
  const BeamOptions options = beam_options_of(*planned_->recipe);
  if (!budget_.timed()) return job_of({options.attempt, *planned_->recipe});
  RunSpec spec = planned_->spec();
  spec.budget = budget_;
  return job_of(policy_.emplace(options, spec, first_attempt_).next().value());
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
        more.variants.emplace_back(entry_of(attempt_, plan_.catalog().variants.front()));
    named.record.variant = entry.name;
    named.record.revision = entry.revision;
    named.record.kind = entry.kind;
  }
  return named.finished(std::move(result), machine);
}

void SolveSource::finished(const Job& job, const Record& record, std::optional<std::uint64_t> row) {
  cpu_seconds_ += record.cpu_seconds;
  if (!present_ || record.score > present_->best.score) present_ = {record, row, job.puzzle};
}

bool SolveSource::survives_lack_of_memory() {
  memory_ /= 2;
  if (!policy_ || (memory_ < least_memory && !present_)) return false;
  attempt_.budget.seconds =
      std::clamp(budget_.seconds - stopwatch_.seconds(), 1e-6, attempt_.budget.seconds);
  tries_again_ = memory_ >= least_memory;
  if (!tries_again_) policy_.reset();
  return true;
}

void SolveSource::conclude() {
  if (!present_) return;
  Solved result = *std::exchange(present_, std::nullopt);
  result.best.seconds = stopwatch_.seconds();
  result.best.cpu_seconds = std::exchange(cpu_seconds_, 0);
  result.proved = policy_ && policy_->proved();
  policy_.reset();
  solved(result);
}

}  // namespace e2lab
