file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(e2lab_core STATIC ${sources})
target_link_libraries(e2lab_core
  PUBLIC e2lab_kernels fmt::fmt TBB::tbb nlohmann_json::nlohmann_json
  PRIVATE PkgConfig::CBC)
e2lab_embed_data(e2lab_core)
