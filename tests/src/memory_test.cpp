// The inputs that remember, against a loop that works each out from its definition every time.
#include <cmath>
#include <numeric>

#include "src/repair/progress.hpp"
#include "src/repair/work_board.hpp"
#include "tests/support.hpp"

namespace e2lab {
namespace {

struct CellFacts {
  double conflicts, row, column, age, near, progress, stall;
};

/// The formulas of a recipe, and the same in C++.
struct Idea {
  std::string k, weight, keep;
  double (*size)(double progress, double stall);
  double (*weigh)(const CellFacts&);
  double (*chance)(double gain, double stall);
};

double warm(double gain, double /*stall*/) { return std::exp(gain / 0.7); }
double eight(double /*progress*/, double /*stall*/) { return 8; }

const std::vector<Idea> ideas = {
    {"8", "(age > 2) * (0.03 + conflicts^3)", "exp(gain / 0.7)", eight,
     [](const CellFacts& c) { return (c.age > 2 ? 1 : 0) * (0.03 + std::pow(c.conflicts, 3)); },
     warm},
    {"8", "1 / (1 + near^2)", "exp(gain / 0.7)", eight,
     [](const CellFacts& c) { return 1 / (1 + c.near * c.near); }, warm},
    {"8", "conflicts + 40 * stall", "exp(gain / (0.1 + 20 * stall))", eight,
     [](const CellFacts& c) { return c.conflicts + 40 * c.stall; },
     [](double gain, double stall) { return std::exp(gain / (0.1 + 20 * stall)); }},
    {"12 - 9 * progress + mod(256 * stall, 5)", "1 + age", "exp(gain / 0.7)",
     [](double progress, double stall) { return 12 - 9 * progress + std::fmod(256 * stall, 5); },
     [](const CellFacts& c) { return 1 + c.age; }, warm},
    // Too few cells have a weight to fill the hole.
    {"8", "(age == 0) * 1000 + (row == 2 && column < 5)", "1", eight,
     [](const CellFacts& c) {
       return (c.age == 0 ? 1000.0 : 0) + (c.row == 2 && c.column < 5 ? 1 : 0);
     },
     [](double, double) { return 1.0; }},
    // Too many inputs for one table.
    {"8", "conflicts + sqrt(age) / (1 + near) + row * progress + stall", "exp(gain / 0.7)", eight,
     [](const CellFacts& c) {
       return c.conflicts + std::sqrt(c.age) / (1 + c.near) + c.row * c.progress + c.stall;
     },
     warm}};

/// `weighted`, `in-order` and `formula`, with no table and nothing that follows a change.
class ObviousLoop {
 public:
  ObviousLoop(const Context& context, const Idea& idea, Board start)
      : context_(context), grid_(context.puzzle.grid), idea_(idea), board_(std::move(start)) {}

  LoopResult run(std::uint64_t iterations) {
    LoopResult result{board_};
    for (int step = 0, best_step = 0; step < progress_steps; ++step) {
      for (; result.iterations < iterations * (step + 1) / progress_steps; ++result.iterations) {
        iterate(result, (step + 0.5) / 256, (step - best_step) / 256.0);
        if (score_of(context_.puzzle, board_) <= score_of(context_.puzzle, result.board)) continue;
        result.board = board_;
        best_step = step;
      }
    }
    return result;
  }

 private:
  void iterate(LoopResult& result, double progress, double stall) {
    WorkBoard work(context_, board_, context_.puzzle.pinned_board());
    std::vector<float> weights(kernels::board_slots - kernels::block);  // by slot after the padding
    const Edges edges = context_.puzzle.edges(board_);
    for (const int slot : work.free_slots()) {
      weights[slot - kernels::block] =
          static_cast<float>(idea_.weigh(facts_of(work.cell_of(slot), edges, progress, stall)));
    }
    const std::vector<int> drawn =
        draw(weights, static_cast<std::size_t>(std::round(idea_.size(progress, stall))),
             context_.stream(Axis::destroy).for_iteration(result.iterations));
    hole_->size = 0;
    for (const int at : drawn)
      hole_->slot[hole_->size++] = static_cast<std::int16_t>(kernels::block + at);
    result.lifted += drawn.size();
    const int gain =
        kernels::scalar_kernels.refill(work.planes(), *hole_, kernels::RefillMode::in_order, 0);
    const std::uint64_t bits =
        context_.stream(Axis::accept).for_iteration(result.iterations).bits() >> 32U;
    if (static_cast<double>(bits) >= std::floor(idea_.chance(gain, stall) * 0x1p32)) return;
    ++result.accepted;
    std::vector<int> changed;
    for (const auto [slot, code] : std::span(hole_->fill).first(drawn.size())) {
      if (std::exchange(board_[work.cell_of(slot)], code) != code)
        changed.push_back(work.cell_of(slot));
    }
    if (!changed.empty()) changes_.insert(changes_.begin(), changed);
  }

  [[nodiscard]] CellFacts facts_of(int cell, const Edges& edges, double progress,
                                   double stall) const {
    const auto [row, column] = std::div(cell, grid_.width);
    int conflicts = 0;
    for (int side = 0; side < 4; ++side) {
      const int other = grid_.neighbour(cell, side);
      const Colour faced = other < 0 ? grey : edges[other][opposite(side)];
      if (faced != grey && edges[cell][side] != grey && faced != edges[cell][side]) ++conflicts;
    }
    int age = 63;
    for (int ago = std::min(static_cast<int>(changes_.size()), age) - 1; ago >= 0; --ago) {
      if (std::ranges::count(changes_[ago], cell) > 0) age = ago;
    }
    int near = 15;
    for (const int other : changes_.empty() ? std::vector<int>{} : changes_.front())
      near = std::min(near,
                      std::abs(other / grid_.width - row) + std::abs(other % grid_.width - column));
    return {1.0 * conflicts, 1.0 * row, 1.0 * column, 1.0 * age, 1.0 * near, progress, stall};
  }

  /// Spins first for one of the sectors of 16, and then within it; and walks where that fails.
  static std::vector<int> draw(const std::vector<float>& weights, std::size_t wanted,
                               Random random) {
    std::vector<float> sectors;
    for (auto first = weights.begin(); first != weights.end(); first += 16)
      sectors.push_back(std::accumulate(first, first + 16, 0.0F));
    const auto pick = [&](std::span<const float> among, std::uint32_t counter) {
      const float spin = kernels::fraction_of(kernels::draw_word(counter)) *
                         std::accumulate(among.begin(), among.end(), 0.0F);
      std::size_t at = 0;
      for (float sum = among[0]; sum <= spin;) sum += among[++at];
      return at;
    };
    std::vector<int> drawn;
    const std::uint64_t noise = random.bits();
    for (int spin = 0; spin < 8 * (4 + static_cast<int>(wanted) / 2) && drawn.size() < wanted;
         ++spin) {
      const int number = spin / 8 * 16 + spin % 8;
      const std::size_t first = 16 * pick(sectors, kernels::draw_counter(noise, number));
      const auto at = static_cast<int>(first + pick(std::span(weights).subspan(first, 16),
                                                    kernels::draw_counter(noise, number + 8)));
      if (std::ranges::count(drawn, at) == 0) drawn.push_back(at);
    }
    std::vector<int> left;
    for (int at = 0; at < std::ssize(weights); ++at) {
      if (weights[at] > 0 && std::ranges::count(drawn, at) == 0) left.push_back(at);
    }
    for (; drawn.size() < wanted && !left.empty(); left.pop_back()) {
      double total = 0;
      for (const int at : left) total += weights[at];
      double spin = random.fraction() * total;
      auto chosen = left.begin();
      while (chosen + 1 != left.end() && (spin -= weights[*chosen]) >= 0) ++chosen;
      drawn.push_back(std::exchange(*chosen, left.back()));
    }
    return drawn;
  }

  const Context& context_;
  Grid grid_;
  const Idea& idea_;
  Board board_;
  std::vector<std::vector<int>> changes_;  // the cells of each, the latest first
  std::unique_ptr<Hole> hole_ = std::make_unique<Hole>();
};

TEST(Memory, EveryFormGivesTheBoardsOfAnObviousLoop) {
  constexpr int iterations = 600;
  for (const auto& [puzzle, rules] :
       {std::pair(instance(2), Rules::legal), {made_up(9, 7, 5, 3), Rules::study}}) {
    Trial trial(puzzle, rules);
    const Board start = trial.run("destroy=none").loop.board;
    for (const Idea& idea : ideas) {
      const LoopResult expected = ObviousLoop(trial.context, idea, start).run(iterations);
      const std::string recipe =
          fmt::format("destroy=weighted(k={}, weight={}); repair=in-order; accept=formula({})",
                      idea.k, idea.weight, idea.keep);
      for (const kernels::Kernels* table : kernels::available_kernels()) {
        for (const LoopForm form : {LoopForm::plain, LoopForm::lanes}) {
          trial.machine = {.kernels = table, .form = form};
          const LoopResult loop = trial.run(recipe, iterations).loop;
          EXPECT_EQ(std::tie(loop.accepted, loop.lifted, loop.board),
                    std::tie(expected.accepted, expected.lifted, expected.board))
              << recipe << " on " << table->name;
        }
      }
    }
  }
}

std::string refusal_on_full_size(const std::string& recipe) {
  return refusal_of([&] { Recipe(recipe).require_fit({16, 16}); });
}

TEST(Memory, ABadValueIsRefusedWithTheInputsThatGiveIt) {
  const std::vector<std::pair<std::string, std::string>> faults = {
      {"destroy=weighted(12 - 12 * progress)",
       "k '12 - 12 * progress' gives a size below 1 at progress = 0.959"},
      {"destroy=weighted(k=8 + 300 * stall)", "more than the board's 256 cells at stall = 0.832"},
      {"destroy=adaptive(pool=[weighted(k=a, a=0.4)])", "a size below 1 at a = 0.4"},
      {"destroy=weighted(k=sqrt(0.5 - stall) + 1)", "no number at stall = 0.5039"},
      {"destroy=weighted(k=age)", "'age' at position 1: it is unknown"},
      {"destroy=weighted(weight=1 / near)", "no finite number at near = 0"},
      {"destroy=window(weight=62 - age)", "negative weight -1 at age = 63"},
      {"destroy=weighted(weight=abs(age - 17) - 0.5 + near * row * progress * stall)", "age = 17"},
      {"destroy=weighted(weight=mod(row, 0))", "no number"},
      {"destroy=weighted(weight=mod(row))", "it takes two values"},
      {"accept=formula(exp(gain / stall))", "no number at gain = 0, stall = 0"}};
  for (const auto& [recipe, cause] : faults)
    EXPECT_THAT(refusal_on_full_size(recipe), HasSubstr(cause));
  // A run cannot have stalled for longer than it has lasted.
  EXPECT_EQ(refusal_on_full_size("destroy=weighted(1 + sqrt(progress - stall), progress - stall); "
                                 "accept=formula(sqrt(progress - stall))"),
            "nothing was refused");
}

TEST(Memory, ASizeIsPartOfTheRecipe) {
  Recipe recipe("destroy=weighted(a - 4 * stall, 1)");
  recipe.set("a", "9");
  EXPECT_THAT(recipe.text(), HasSubstr("weighted(k=a - 4 * stall, weight=1, a=9)"));
  EXPECT_EQ(Recipe(recipe.text()), recipe);
  EXPECT_NE(recipe, Recipe("destroy=weighted(a - 5 * stall, 1, 9)"));
  recipe.set("k", "7");
  EXPECT_EQ(recipe, Recipe("destroy=weighted(7, 1)"));
}

TEST(Formula, HasTheUsualFunctions) {
  Trial trial(instance(0));
  for (const char* five : {"floor(5.9)", "floor(-0.5) + 6", "sqrt(25)", "5 + 9 * sin(3.1416)",
                           "-5 * cos(3.1416)", "mod(12, 7)", "mod(-2, 7)", "4.5 + 0"})
    EXPECT_EQ(trial.run(fmt::format("destroy=weighted({})", five), 10).loop.lifted, 50U) << five;
}

}  // namespace
}  // namespace e2lab
