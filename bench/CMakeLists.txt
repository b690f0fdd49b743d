find_package(benchmark REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(e2lab_bench ${sources})
target_link_libraries(e2lab_bench PRIVATE e2lab_batch benchmark::benchmark)
set_target_properties(e2lab_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
