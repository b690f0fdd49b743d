find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB sources CONFIGURE_DEPENDS kernels/*.cpp src/*.cpp batch/*.cpp)
add_executable(e2lab_tests ${sources})
target_link_libraries(e2lab_tests PRIVATE e2lab_batch GTest::gmock GTest::gtest_main)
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

file(GLOB scripts CONFIGURE_DEPENDS cli/test_*.py)
foreach(script IN LISTS scripts)
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME Program.${name} COMMAND ${test_python} -B -m unittest -v ${name}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli)
  set_tests_properties(Program.${name} PROPERTIES ENVIRONMENT E2LAB=$<TARGET_FILE:e2lab>)
endforeach()
set_tests_properties(Program.test_published PROPERTIES SKIP_REGULAR_EXPRESSION "shared is absent")
