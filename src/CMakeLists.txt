add_library(e2lab_cbc MODULE cas/cbc_module.cpp)
target_link_libraries(e2lab_cbc PRIVATE e2lab_options PkgConfig::CBC)
add_library(e2lab_muparser MODULE search/muparser_module.cpp)
target_link_libraries(e2lab_muparser PRIVATE e2lab_options PkgConfig::MUPARSER)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "_module.cpp$")
add_library(e2lab_core STATIC ${sources})
target_link_libraries(e2lab_core
  PUBLIC e2lab_kernels fmt::fmt TBB::tbb nlohmann_json::nlohmann_json
  PRIVATE ${CMAKE_DL_LIBS})
e2lab_embed_data(e2lab_core)
e2lab_embed_module(e2lab_core e2lab_cbc cbc_module_bytes)
e2lab_embed_module(e2lab_core e2lab_muparser muparser_module_bytes)
