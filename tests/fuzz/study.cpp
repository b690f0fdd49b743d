// Study files, and through them the syntax of operators and seeds.
#include "batch/plan/study.hpp"

#include <cstdlib>

#include "src/util/error.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  using namespace e2lab;
  Study study;
  try {
    study = read_study({"input", std::string(bytes, size)});
  } catch (const InputError&) {
    return 0;
  }
  // A results file keeps these as text, so they must read back.
  for (const Variant& variant : study.variants) {
    if (Recipe(variant.recipe.text()).text() != variant.recipe.text()) std::abort();
  }
  if (Seeds(study.seeds.text()).size() != study.seeds.size()) std::abort();
  return 0;
}
