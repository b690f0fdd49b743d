// The largest inputs that are allowed, made to be slow. Each must be read or refused in a second.
#include "bench/suites.hpp"
#include "src/formats/board_list.hpp"
#include "src/formats/resolve.hpp"
#include "src/util/error.hpp"

namespace e2lab::bench {
namespace {

struct Input {
  std::string name, head, repeated, tail;
};

const std::vector<Input> slow_inputs = {
    {"blank-lines", "", "\n", "1"},
    {"titles", "", "a\n", ""},
    {"headers", "", "up,right,down,left\n", "0,0,1,1"},
    {"comments", "", "#\n", ""},
    {"footers", "0 0 1 1\n", "x\n", ""},
    {"rows", "", "1\n", ""},
    {"one-row", "", "1 ", ""},
    {"colour-words", "", "rust sand moss teal\n", ""},
    {"packed-pieces", "", "XXAC\n", ""},
    {"decimals", "", "1.0,", ""},
    {"cells", "up,right,down,left\n1,1", ",", ""},
    {"letters", "", "abcd", ""},
    {"lines-of-letters", "", "abcdabcdabcdabcd\n", ""},
    {"links", "", "board_edges=aaaaaaaaaaaaaaaa ", ""},
    {"wrapped-links", "", "a=\n", "board_edges=a"},
    {"wrapped-letters", "board_edges=", "abcdabcdabcdabcd\n", ""},
    {"hints", "board_edges=abbaaabbbbaabaab&hints=", "0.0-\n", ""},
    {"escapes", "board_edges%3D", "%25", ""},
    {"fences", "", "```\n", ""},
    {"json-objects", R"({"x":[)", "{},", "{}]}"},
    {"json-pieces", R"({"n":4,"m":4,"pieces":[)", "[0,0,1,1],", "[0,0,1,1]]}"},
    {"minizinc", "P=[|", "0,0,1,1|", "];"}};

}  // namespace

void add_reading_benchmarks() {
  for (const Input& input : slow_inputs) {
    add("reading/" + input.name, "bytes", [&input]() -> Work {
      Source source{input.name, input.head};
      while (source.text.size() + input.repeated.size() + input.tail.size() <= max_source_bytes)
        source.text += input.repeated;
      source.text += input.tail;
      return [source] {
        try {
          benchmark::DoNotOptimize(split_boards(source));
          benchmark::DoNotOptimize(place_board(read_document(source, {}), nullptr, {}));
        } catch (const InputError& refusal) {
          benchmark::DoNotOptimize(refusal.what());
        }
        return static_cast<double>(source.text.size());
      };
    });
  }
}

}  // namespace e2lab::bench
