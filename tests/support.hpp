#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <span>
#include <string>

#include "kernels/dispatch.hpp"
#include "src/engine/engine.hpp"
#include "src/puzzle/builtin.hpp"
#include "src/puzzle/generate.hpp"
#include "src/puzzle/score.hpp"
#include "src/util/error.hpp"
#include "src/util/parallel.hpp"

namespace e2lab {

using testing::HasSubstr;

inline Puzzle instance(int number) { return builtin_puzzles("corners")[number]; }

inline Puzzle made_up(int width, int height, int colours, int pins = 0, std::uint64_t seed = 1) {
  return generate_puzzle({width, height}, colours, pins, seed).puzzle;
}

inline int score_of(const Puzzle& puzzle, const Board& board) {
  return score(puzzle.grid, puzzle.edges(board));
}

/// A puzzle, and all else that a run on it needs.
struct Trial {
  explicit Trial(Puzzle own, Rules rules = Rules::legal,
                 const kernels::Kernels& kernels = kernels::best_kernels())
      : puzzle(std::move(own)), spec{&puzzle, rules}, machine{&kernels}, context(spec, machine) {}

  RunResult run(std::string_view recipe, std::uint64_t iterations = 1000) {
    spec.budget.iterations = iterations;
    return Engine(machine).run(Recipe(recipe), spec);
  }

  Puzzle puzzle;
  RunSpec spec;
  Machine machine;
  /// For calling an operator directly. It does not follow later changes to the two above.
  Context context;
};

inline void on_threads(int threads, const std::function<void()>& work) {
  with_threads(threads, [&](int /*started*/) { work(); });
}

/// A folder that lasts as long as this does.
class ScratchFolder {
 public:
  ScratchFolder() { std::filesystem::create_directories(path_); }
  ~ScratchFolder() { std::filesystem::remove_all(path_); }

  std::string operator/(const std::string& name) const { return path_ / name; }
  void write(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((path_ / name).parent_path());
    std::ofstream(path_ / name) << text;
  }

 private:
  std::filesystem::path path_ =
      std::filesystem::temp_directory_path() / fmt::format("e2lab-test-{}", getpid());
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
