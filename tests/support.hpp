#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <span>
#include <string>

#include "kernels/dispatch.hpp"
#include "src/puzzle/builtin.hpp"
#include "src/puzzle/generate.hpp"
#include "src/puzzle/score.hpp"
#include "src/run/run.hpp"
#include "src/util/error.hpp"

namespace e2lab {

using testing::HasSubstr;

inline Puzzle instance(int number) { return builtin_puzzles("corners")[number]; }

inline Puzzle made_up(int width, int height, int colours, int pins = 0, std::uint64_t seed = 1) {
  return generate_puzzle({width, height}, colours, pins, seed).puzzle;
}

inline int score_of(const Puzzle& puzzle, const Board& board) {
  return score(puzzle.grid, puzzle.edges(board));
}

/// A context that owns what it refers to.
struct Trial {
  explicit Trial(Puzzle own, Rules rules = Rules::legal,
                 const kernels::Kernels& kernels = kernels::best_kernels())
      : puzzle(std::move(own)), context{puzzle, rules, {}, kernels, clock} {}

  RunResult run(std::string_view recipe, std::uint64_t iterations = 1000) {
    context.budget.iterations = iterations;
    return run_recipe(context, Recipe(recipe));
  }

  Puzzle puzzle;
  Clock clock;
  Context context;
};

/// The message of the refusal that `work` throws.
template <class Work>
std::string refusal_of(const Work& work) {
  try {
    work();
  } catch (const InputError& error) {
    return error.what();
  }
  return "nothing was refused";
}

}  // namespace e2lab
