#include "batch/run/hunt.hpp"

#include <fmt/format.h>

#include <set>

#include "batch/host/host.hpp"
#include "batch/run/core_time.hpp"
#include "batch/store/round_file.hpp"
#include "batch/store/writer.hpp"
#include "src/puzzle/score.hpp"
#include "src/util/file_claims.hpp"
#include "src/util/parallel.hpp"

namespace e2lab {
namespace {

/// The shard's rounds that are not done yet, in order. Rounds end nearly in order, so it holds few.
class RoundQueue {
 public:
  explicit RoundQueue(const Hunt& hunt) : hunt_(hunt), next_(hunt.shard.index) {}

  /// Returns whether that seed was one of its rounds.
  bool strike(std::int64_t seed) {
    const std::int64_t round = seed - hunt_.seed * seeds_a_hunt;
    if (round < next_ || round >= end() || round % hunt_.shard.count != hunt_.shard.index)
      return false;
    const bool is_new = done_ahead_.insert(round).second;
    pass_done();
    return is_new;
  }

  std::optional<std::int64_t> next_seed() {
    if (next_ >= end()) return std::nullopt;
    const std::int64_t round = std::exchange(next_, next_ + hunt_.shard.count);
    pass_done();
    return hunt_.seed * seeds_a_hunt + round;
  }

 private:
  [[nodiscard]] std::int64_t end() const {
    return hunt_.rounds > 0 ? static_cast<std::int64_t>(hunt_.rounds) : seeds_a_hunt;
  }
  void pass_done() {
    while (done_ahead_.erase(next_) > 0) next_ += hunt_.shard.count;
  }

  const Hunt& hunt_;
  std::int64_t next_;
  std::set<std::int64_t> done_ahead_;
};

/// What `merge` needs to name the rounds that are missing.
std::string plan_of(const Hunt& hunt) {
  if (hunt.rounds == 0) return "";
  const std::int64_t first = hunt.seed * seeds_a_hunt;
  return RunSpace{.variants = {hunt.variant.name},
                  .frame_limits = {max_frames},
                  .rules = {std::string(name_of(Rules::legal))},
                  .puzzles = {hunt.puzzle->name},
                  .seeds = Seeds(fmt::format("{}-{}", first, first + hunt.rounds - 1)),
                  .revisions = {hunt.variant.recipe.revision()}}
      .json();
}

class Hunter {
 public:
  Hunter(const Hunt& hunt, const std::string& path, const Machine& machine, std::atomic<bool>& stop,
         const HuntListener& listener)
      : hunt_(hunt),
        target_file_(follow_links(path)),
        machine_(machine),
        stop_(stop),
        listener_(listener),
        queue_(hunt) {
    enough_ = score_bound(*hunt.puzzle);
    if (hunt.target > 0) enough_ = std::min(enough_, hunt.target);
  }

  void note_stored(const Record& record) {
    if (!is_round(record.variant) || record.puzzle != hunt_.puzzle->name) return;
    done_before += queue_.strike(record.seed) ? 1 : 0;
    reached_before = reached_before || record.score >= enough_;
    listener_.found(record);
  }

  /// Does rounds until there are no more. An error stops the other threads' rounds too.
  void work(StoreWriter& writer) {
    try {
      while (const std::optional<std::int64_t> seed = next_seed()) run_round(*seed, writer);
    } catch (const Interrupted&) {
      return;
    } catch (...) {
      stop_ = true;
      throw;
    }
  }

  std::uint64_t done_before = 0;
  bool reached_before = false;

 private:
  std::optional<std::int64_t> next_seed() {
    const std::scoped_lock lock(mutex_);
    return stop_ ? std::nullopt : queue_.next_seed();
  }

  void run_round(std::int64_t seed, StoreWriter& writer) {
    const Recipe& recipe = hunt_.variant.recipe;
    const Job job{{.variant = hunt_.variant.name,
                   .puzzle = hunt_.puzzle->name,
                   .seed = seed,
                   .rules = std::string(name_of(Rules::legal)),
                   .revision = recipe.revision()},
                  hunt_.puzzle,
                  &recipe};
    const CoreTime::Share share(core_time_);
    RoundFile progress(target_file_, seed,
                       {fmt::format("{} {} {:x} {} {}", E2LAB_VERSION, recipe.revision(),
                                    hunt_.puzzle->fingerprint(), seed, recipe.text()),
                        hunt_.save_seconds, [&] { return share.seconds(); },
                        [&](const std::string& text) {
                          const std::scoped_lock lock(mutex_);
                          listener_.warn(text);
                        }});
    Machine own = machine_;
    own.checkpoint = &progress;
    Record record = run_job(job, own);
    record.events.front().seconds = record.seconds =
        progress.earlier_core_seconds() + share.seconds();

    const std::scoped_lock lock(mutex_);
    writer.add(record);
    progress.remove();
    if (record.score >= enough_) stop_ = true;
    listener_.stored(record);
    writer.throw_if_publishing_failed();
  }

  const Hunt& hunt_;
  std::string target_file_;
  const Machine& machine_;
  std::atomic<bool>& stop_;
  const HuntListener& listener_;
  RoundQueue queue_;
  int enough_;
  CoreTime core_time_;
  std::mutex mutex_;
};

}  // namespace

void run_hunt(const Hunt& hunt, const std::string& path, Machine machine, std::atomic<bool>& stop,
              const std::string& command, const HuntListener& listener) {
  machine.stop = &stop;
  Hunter hunter(hunt, path, machine, stop, listener);
  const Catalog catalog{{PuzzleEntry::of(*hunt.puzzle)},
                        {hunt.variant.entry()},
                        {launch_on(machine, command, plan_of(hunt))}};
  // The store is not told of the stop: at the target or the time's end, the file must be finished.
  StoreWriter writer(path, catalog, [&](const Record& record) { hunter.note_stored(record); },
                     {listener.warn});
  listener.begun(hunter.done_before);
  if (hunter.reached_before) stop = true;

  const std::size_t memory = Engine(machine).memory(hunt.variant.recipe, {hunt.puzzle}, 1);
  writer.publishing([&] {
    with_threads(machine.threads, [&](int threads) {
      const std::size_t at_once =
          std::clamp<std::size_t>(machine.memory() / (memory + 1), 1, threads);
      with_tasks([&](const Spawn& spawn) {
        for (std::size_t i = 0; i < at_once; ++i) spawn([&] { hunter.work(writer); });
      });
    });
  });
}

}  // namespace e2lab
