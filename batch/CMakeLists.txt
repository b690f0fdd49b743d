file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/batch/cli/")
add_library(e2lab_batch STATIC ${sources})
target_link_libraries(e2lab_batch PUBLIC e2lab_core HDF5::HDF5
  PRIVATE tomlplusplus::tomlplusplus ZLIB::ZLIB)
target_include_directories(e2lab_batch SYSTEM PRIVATE ${BOOST_MATH_INCLUDE_DIR})
target_compile_definitions(e2lab_batch PUBLIC E2LAB_VERSION="${PROJECT_VERSION}")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(e2lab ${sources})
target_link_libraries(e2lab PRIVATE e2lab_batch CLI11::CLI11)
set_target_properties(e2lab PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
