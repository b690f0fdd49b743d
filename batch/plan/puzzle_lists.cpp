#include "batch/plan/study_tables.hpp"

#include <glob.h>

#include <filesystem>

#include "src/puzzle/generate.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

constexpr std::size_t most_puzzles = 10'000;

std::vector<int> numbers_in(const std::optional<TomlValue>& list, int least, int most) {
  if (!list) return {0};
  std::vector<int> numbers;
  for (const TomlValue& item : list->items())
    numbers.push_back(static_cast<int>(item.whole(least, most)));
  return numbers;
}

void add_family(const TomlValue& table, std::vector<Puzzle>& puzzles) {
  table.require_keys({"size", "colours", "pins", "seeds"});
  const std::optional<TomlValue> sizes = table["size"];
  if (!sizes) refuse("{}: it needs a size, such as size = [6, 8, \"12x6\"]", table.place());
  const std::vector<int> colours = numbers_in(table["colours"], 1, max_colour);
  const std::vector<int> pins = numbers_in(table["pins"], 0, max_side * max_side);
  const std::optional<TomlValue> listed = table["seeds"];
  const Seeds seeds = listed ? seeds_in(*listed) : Seeds();
  if (seeds.size() > most_puzzles ||
      puzzles.size() + sizes->items().size() * colours.size() * pins.size() * seeds.size() >
          most_puzzles)
    refuse("{}: it makes more than {} puzzles", table.place(), most_puzzles);
  for (const TomlValue& size : sizes->items()) {
    const std::string spelled = size.spelled();
    size.at_line([&] {
      const Grid grid = Grid::parse(spelled);
      for (const int colour_count : colours) {
        for (const int pin_count : pins) {
          for (std::uint64_t i = 0; i < seeds.size(); ++i)
            puzzles.push_back(generate_puzzle(grid,
                                              colour_count > 0 ? colour_count : usual_colours(grid),
                                              pin_count, seeds[i])
                                  .puzzle);
        }
      }
    });
  }
}

}  // namespace

Seeds seeds_in(const TomlValue& list) {
  std::vector<std::string> items;
  for (const TomlValue& item : list.items()) items.push_back(item.spelled());
  return list.at_line([&] { return Seeds(join(items, ",")); });
}

std::vector<std::string> matching_files(const std::string& pattern) {
  std::error_code absent;
  if (pattern.find_first_of("*?[") == std::string::npos || is_literal(pattern) ||
      std::filesystem::exists(pattern, absent))
    return {pattern};
  glob_t found{};
  const int failure = glob(pattern.c_str(), 0, nullptr, &found);
  std::vector<std::string> files(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  if (failure != 0) refuse("no file matches '{}'", excerpt(pattern));
  if (files.size() > most_puzzles)
    refuse("more than {} files match '{}'", most_puzzles, excerpt(pattern));
  return files;
}

std::vector<Puzzle> generated_puzzles(const TomlValue& tables) {
  std::vector<Puzzle> puzzles;
  for (const TomlValue& table : tables.items()) add_family(table, puzzles);
  return puzzles;
}

}  // namespace e2lab
