# One library, e2lab_kernels, with a table for each instruction set of the target processor.

function(e2lab_add_kernel_table name)
  add_library(e2lab_kernels_${name} OBJECT ${PROJECT_SOURCE_DIR}/kernels/vector.cpp)
  target_link_libraries(e2lab_kernels_${name} PRIVATE e2lab_options xsimd)
  target_compile_definitions(e2lab_kernels_${name} PRIVATE
    E2LAB_VECTOR_TABLE=${name}_kernels E2LAB_VECTOR_NAME="${name}")
  # Optimised in every build type: a function of xsimd's that is not inlined would be shared
  # between the tables, and might run on a processor that lacks its instructions.
  target_compile_options(e2lab_kernels_${name} PRIVATE
    $<IF:$<BOOL:${E2LAB_SANITIZE}>,-O2,-O3> -fno-strict-aliasing ${ARGN})
  # The check for use after scope keeps every vector in memory, and makes the tests take hours.
  if(E2LAB_SANITIZE AND NOT E2LAB_SANITIZE STREQUAL thread)
    target_compile_options(e2lab_kernels_${name} PRIVATE -fno-sanitize-address-use-after-scope)
  endif()
  target_sources(e2lab_kernels PRIVATE $<TARGET_OBJECTS:e2lab_kernels_${name}>)
  set(e2lab_kernel_tables ${e2lab_kernel_tables} ${name} PARENT_SCOPE)
endfunction()

add_library(e2lab_kernels STATIC
  ${PROJECT_SOURCE_DIR}/kernels/dispatch.cpp ${PROJECT_SOURCE_DIR}/kernels/scalar.cpp)
target_link_libraries(e2lab_kernels PUBLIC e2lab_options)
target_compile_options(e2lab_kernels PRIVATE -fno-strict-aliasing)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(avx2_flags -mavx2 -mbmi -mbmi2 -mlzcnt -mpopcnt)
  e2lab_add_kernel_table(sse4 -msse4.2 -mpopcnt)
  e2lab_add_kernel_table(avx2 ${avx2_flags})
  e2lab_add_kernel_table(avx512 ${avx2_flags} -mavx512f -mavx512bw -mavx512cd -mavx512dq -mavx512vl)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  e2lab_add_kernel_table(neon)
endif()
