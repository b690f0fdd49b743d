#pragma once

#include <string_view>

namespace e2lab {

/// Loads a shared library from its bytes, which cmake/Embed.cmake compiles in, and returns its
/// handle for `dlsym`. `what` names it in an error.
///
/// Libraries that few commands need come this way, which keeps start-up short. Those that bring
/// OpenMP must: linked in, it would obey OMP_PROC_BIND before `main`, and tie e2lab to one core.
void* load_module(std::string_view bytes, std::string_view what);

}  // namespace e2lab
