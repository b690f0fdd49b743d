#include "src/repair/accept/formula.hpp"

#include <numeric>

#include "src/repair/progress.hpp"

namespace e2lab {
namespace {

/// Looks for inputs that give no number: every value of each, against a few of the others'.
void check_keep(const Choice& choice, Grid grid) {
  Formula keep(choice);
  const int most = grid.max_score();
  struct Input {
    bool used;
    int least;
    int most;
    std::vector<int> few;
  };
  // The third is how far the best lies above the score.
  const std::array<Input, 4> inputs = {
      {{keep.uses("gain"), -most, most, {0, 1, -1, 2, -2, 3, -3, -4, -8, -most / 4}},
       {keep.uses("score") || keep.uses("best"), 1, most - 1, {most / 2, most * 3 / 4, most - 1}},
       {keep.uses("score") && keep.uses("best"), 0, most, {0, 1, 2, 3, most / 4}},
       {keep.uses("progress"),
        0,
        progress_steps - 1,
        {0, progress_steps / 2, progress_steps - 1}}}};
  for (const Input& varied : inputs) {
    const auto values = [&](const Input& input) {
      if (!input.used) return std::vector{input.few.front()};
      if (&input != &varied) return input.few;
      std::vector<int> all(input.most - input.least + 1);
      std::iota(all.begin(), all.end(), input.least);
      return all;
    };
    const std::array lists = {values(inputs[0]), values(inputs[1]), values(inputs[2]),
                              values(inputs[3])};
    for (const int gain : lists[0]) {
      for (const int score : lists[1]) {
        if (inputs[1].used && (score + gain < 1 || score + gain > most)) continue;
        for (const int lead : lists[2]) {
          for (const int step : lists[3])
            keep({1.0 * gain, 1.0 * score, 1.0 * std::min(score + lead, most - 1),
                  progress_at(step), most * 0.5});
        }
      }
    }
  }
}

}  // namespace

const OperatorInfo& FormulaAccept::info() {
  static OperatorInfo info{
      .name = "formula",
      .about = "keep a fill with the chance that a formula gives",
      .parameters = with_formula({}, {.name = "keep",
                                      .about = "the chance; 1 or more is always, 0 or less never",
                                      .kind = Parameter::formula,
                                      .words = {"gain", "score", "best", "progress", "start"},
                                      .fallback_text = "gain >= 0"}),
      .check = check_keep};
  return info;
}

FormulaAccept::FormulaAccept(const Choice& choice, int start_score)
    : keep_(choice), start_(start_score) {
  const auto bits = [&](std::string_view input) { return keep_.uses(input) ? 0xFFFF : 0; };
  used_ = packed(bits("progress"), bits("best"), bits("score"), bits("gain"));
}

std::uint64_t FormulaAccept::chance_of(Scores scores, int gain) {
  const double chance =
      keep_({1.0 * gain, 1.0 * scores.now, 1.0 * scores.best, progress_at(step_), 1.0 * start_});
  return static_cast<std::uint64_t>(std::clamp(chance, 0.0, 1.0) * 0x1p32);
}

}  // namespace e2lab
