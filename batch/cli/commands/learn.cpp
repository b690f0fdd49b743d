#include "src/engine/learn.hpp"

#include "batch/cli/board_input.hpp"
#include "batch/cli/search_command.hpp"
#include "batch/record/fields.hpp"
#include "batch/report/statistics.hpp"
#include "src/beam/planner.hpp"
#include "src/engine/solve.hpp"

namespace e2lab {
namespace {

class LearnCommand : public SearchCommand {
 public:
  explicit LearnCommand(Flags& flags) {
    puzzle_flag(flags, puzzle_);
    flags.whole("--beams", "N", beams_, 10, 1'000'000,
                "The narrow beams to learn from (default 4000); a fifth as many pairs then check "
                "the prices");
    flags.whole("--seed", "N", seed_, 0, INT64_MAX, "Default 1");
    output_flag(flags, path_, "Default: standard output");
    force_flag(flags, force_);
    declare_search(flags);
    flags.explain("Give the prices to a guided beam with --set prices=$(cat FILE).");
  }

  int run() override {
    const Machine machine = machine_flags.machine();
    const Puzzle puzzle = one_puzzle(puzzle_, reading.options());
    at_place(puzzle_, [&] { puzzle.require_legal_rim(); });
    const TextOutput file(path_, force_);
    std::string prices;
    Paired paired;
    // A lesson keeps some earlier layers of its beam, which is narrower than those of the check.
    const std::size_t width = BeamOptions().width;
    const std::size_t bytes = 2 * BeamPlanner(puzzle).bytes({width, width});
    machine.require_memory(bytes, "a beam to learn from");
    with_threads(machine.threads_for(bytes), [&](int threads) {
      if (!quiet)
        tell(fmt::format("learning from {} beams on {}; threads {}", beams_, puzzle.name, threads));
      prices = learn_prices(machine, puzzle, beams_, seed_);
      if (!json || path_ != "-") file.write(prices + '\n');
      paired = check(machine, puzzle, prices);
    });
    const Moments& gain = paired.difference;
    const bool better = paired.p_value() < 0.05 && gain.mean() > 0;
    if (json) {
      print_line(Fields()
                     .add("prices", prices)
                     .add("pairs", gain.count())
                     .add("difference", gain.mean())
                     .add("difference_low", paired.interval().low)
                     .add("difference_high", paired.interval().high)
                     .add("better", better)
                     .json());
    } else if (!quiet) {
      tell(
          fmt::format("Against prices by colour, on {} fresh seeds at width {}: {:+.2f} ({:+.2f} "
                      "to {:+.2f}). {}",
                      gain.count(), BeamOptions().width, gain.mean(), gain.mean() - gain.margin(),
                      gain.mean() + gain.margin(),
                      better ? "The gain is established." : "No gain is established."));
    }
    return 0;
  }

 private:
  [[nodiscard]] Paired check(const Machine& machine, const Puzzle& puzzle,
                             const std::string& prices) const {
    const std::string by_colour = prices_text(puzzle.pieces, prices_by_colour(puzzle));
    std::vector<int> gains(beams_ / 5);
    for_each_chunk(gains.size(), [&](std::size_t pair) {
      const auto score_with = [&](std::string_view text) {
        return Engine(machine)
            .run(beam_recipe({.prices = std::string(text)}),
                 {.puzzle = &puzzle, .seed = combine(seed_, pair)})
            .score;
      };
      gains[pair] = score_with(prices) - score_with(by_colour);
    });
    Paired paired;
    for (const int gain : gains) paired.add(gain);
    return paired;
  }

  std::string puzzle_ = "official";
  std::string path_ = "-";
  int beams_ = 4000;
  std::uint64_t seed_ = 1;
  bool force_ = false;
};

const bool has_learn = add_command<LearnCommand>(
    {"learn", "Learn which of a puzzle's pieces the guided beam should use up early",
     "e2lab learn --puzzle mine.json -o prices.txt"});

}  // namespace
}  // namespace e2lab
