#include "src/puzzle/builtin.hpp"

#include "src/util/embedded.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

Puzzle load_official() {
  Puzzle puzzle{"official", {16, 16}, std::vector<Sides>(256), {}};
  const auto numbers = split(embedded_text("official-pieces.txt"), " \n");
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    puzzle.pieces.at(i / 4)[i % 4] = to_number<Colour>(numbers[i]).value();
  }
  puzzle.pins = {{135, code_of(138, 0)},
                 {210, code_of(180, 1)},
                 {34, code_of(207, 1)},
                 {221, code_of(248, 2)},
                 {45, code_of(254, 1)}};
  return puzzle;
}

std::vector<Puzzle> all_builtins() {
  std::vector<Puzzle> all(3, official_puzzle());
  all[1].name = "official-centre";
  all[1].pins.resize(1);
  all[2].name = "official-free";
  all[2].pins.clear();

  // The pieces in the top-left, top-right and bottom-left corners of the study's instances.
  constexpr std::array corners = {"012", "103", "230", "321", "023",
                                  "132", "201", "310", "031", "213"};
  for (std::size_t i = 0; i < corners.size(); ++i) {
    Puzzle& instance = all.emplace_back(official_puzzle());
    instance.name = "corners-0" + std::to_string(i);
    instance.pins.push_back({0, code_of(corners[i][0] - '0', 3)});
    instance.pins.push_back({15, code_of(corners[i][1] - '0', 0)});
    instance.pins.push_back({240, code_of(corners[i][2] - '0', 2)});
  }
  return all;
}

}  // namespace

const Puzzle& official_puzzle() {
  static const Puzzle puzzle = load_official();
  return puzzle;
}

std::vector<std::string> builtin_puzzle_names() {
  std::vector<std::string> names = names_of(all_builtins());
  names.emplace_back("corners");
  return names;
}

std::vector<Puzzle> builtin_puzzles(std::string_view name) {
  auto found = all_builtins();
  std::erase_if(found, [&](const Puzzle& puzzle) {
    return puzzle.name != name && !(name == "corners" && puzzle.name.starts_with(name));
  });
  return found;
}

}  // namespace e2lab
