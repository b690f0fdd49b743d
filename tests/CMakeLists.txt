find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB sources CONFIGURE_DEPENDS kernels/*.cpp src/*.cpp batch/*.cpp)
add_executable(e2lab_tests ${sources})
target_link_libraries(e2lab_tests PRIVATE e2lab_batch GTest::gmock GTest::gtest_main ZLIB::ZLIB)
target_compile_definitions(e2lab_tests PRIVATE E2LAB_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
gtest_discover_tests(e2lab_tests NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)

# A function with external linkage could be the copy that the linker keeps for every processor.
if(NOT E2LAB_SANITIZE)
  foreach(table IN LISTS e2lab_kernel_tables)
    add_test(NAME Kernels.ExportNoFunction/${table}
      COMMAND ${CMAKE_NM} --extern-only --defined-only $<TARGET_OBJECTS:e2lab_kernels_${table}>)
    set_tests_properties(Kernels.ExportNoFunction/${table} PROPERTIES FAIL_REGULAR_EXPRESSION " [TW] ")
  endforeach()
endif()

# The first python3 on the path is often not the one that has the distribution's packages.
find_program(python_on_path python3)
foreach(python ${E2LAB_PYTHON} ${python_on_path} /usr/bin/python3)
  execute_process(COMMAND ${python} -c "import h5py, matplotlib, pandas, scipy"
    RESULT_VARIABLE missing OUTPUT_QUIET ERROR_QUIET)
  if(NOT missing)
    set(test_python ${python})
    break()
  endif()
endforeach()
if(NOT test_python)
  message(FATAL_ERROR "The tests need a Python with h5py, matplotlib, pandas and scipy; "
    "name it with -DE2LAB_PYTHON=PATH")
endif()

add_library(e2lab_failing_calls MODULE cli/failing_calls.cpp)
target_link_libraries(e2lab_failing_calls PRIVATE ${CMAKE_DL_LIBS})

# Each Python test is a test of its own here, so that one that is skipped shows as skipped.
file(GLOB scripts CONFIGURE_DEPENDS cli/test_*.py)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scripts})
foreach(script IN LISTS scripts)
  get_filename_component(module ${script} NAME_WE)
  file(STRINGS ${script} definitions REGEX "^ +def test_")
  foreach(definition IN LISTS definitions)
    string(REGEX MATCH "test_[A-Za-z0-9_]+" name "${definition}")
    add_test(NAME Program.${module}.${name} COMMAND ${test_python} -B run_one.py ${module}.${name}
      WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli)
    set_tests_properties(Program.${module}.${name} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT
      "E2LAB=$<TARGET_FILE:e2lab>;E2LAB_FAILING_CALLS=$<TARGET_FILE:e2lab_failing_calls>;E2LAB_SANITIZE=${E2LAB_SANITIZE}")
  endforeach()
endforeach()
