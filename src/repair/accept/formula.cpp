#include "src/repair/accept/formula.hpp"

namespace e2lab {
namespace {

/// Looks for inputs that give no number: every value of each, against a few of the others'.
void check_keep(const Choice& choice, Grid grid) {
  Formula keep(choice);
  const int most = grid.max_score();
  const auto values = [&](bool used, int least, int last, std::vector<int> few) {
    return used ? Tried{least, last, std::move(few)}
                : Tried{few.front(), few.front(), {few.front()}};
  };
  const bool scores = keep.uses("score") || keep.uses("best");
  const bool steps = keep.uses("progress");
  constexpr int last_step = progress_steps - 1;
  // The third is how far the best lies above the score. The start may lie anywhere below the best.
  const std::array inputs = {
      values(keep.uses("gain"), -most, most, {0, 1, -1, 2, -2, 3, -3, -4, -8, -most / 4}),
      values(scores, 1, most - 1, {most / 2, most * 3 / 4, most - 1}),
      values(keep.uses("score") && (keep.uses("best") || keep.uses("start")), 0, most,
             {0, 1, 2, 3, most / 4}),
      values(steps, 0, last_step, {last_step, 0, progress_steps / 2}),
      values(keep.uses("stall"), 0, last_step, {0, progress_steps / 2, last_step}),
      values(keep.uses("start"), 1, most - 1, {most / 2})};
  for_some_mixes(inputs, [&](std::span<const int> mix) {
    const int gain = mix[0];
    const int score = mix[1];
    const int best = std::min(score + mix[2], most - 1);
    const Moment moment{mix[3], mix[4]};
    if ((scores && (score + gain < 1 || score + gain > most)) || moment.stalled > moment.step)
      return;
    keep({1.0 * gain, 1.0 * score, 1.0 * best, moment.progress(),
          1.0 * (scores ? std::min(mix[5], best) : mix[5]), moment.stall()});
  });
}

}  // namespace

const OperatorInfo& FormulaAccept::info() {
  static OperatorInfo info{
      .name = "formula",
      .about = "keep a fill with the chance that a formula gives",
      .parameters =
          with_formula({}, {.name = "keep",
                            .about = "the chance; 1 or more is always, 0 or less never",
                            .kind = Parameter::formula,
                            .words = {"gain", "score", "best", "progress", "start", "stall"},
                            .fallback_text = "gain >= 0"}),
      .check = check_keep};
  return info;
}

FormulaAccept::FormulaAccept(const Choice& choice, int start_score)
    : keep_(choice), start_(start_score) {
  const auto bits = [&](std::string_view input) { return keep_.uses(input) ? 0xFFFF : 0; };
  used_ = packed((bits("progress") & 0xFF00) | (bits("stall") & 0xFF), bits("best"), bits("score"),
                 bits("gain"));
}

std::uint64_t FormulaAccept::chance_of(Scores scores, int gain) {
  const double chance = keep_({1.0 * gain, 1.0 * scores.now, 1.0 * scores.best, moment_.progress(),
                               1.0 * start_, moment_.stall()});
  return static_cast<std::uint64_t>(std::clamp(chance, 0.0, 1.0) * 0x1p32);
}

}  // namespace e2lab
