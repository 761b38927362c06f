cmake_minimum_required(VERSION 3.25)
project(pwc VERSION 0.1.0 LANGUAGES CXX)

option(PWC_TESTS "Build the tests" ON)
option(PWC_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)
option(PWC_PRECOMPILE "Precompile the standard library's headers" OFF)
set(PWC_SANITIZE "" CACHE STRING "The sanitizer of clang's to build with: address or thread")

# Headers cost more to compile than most files do. Small batches keep every core busy.
option(CMAKE_UNITY_BUILD "Compile the files of a folder together" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

if(PWC_SANITIZE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -gline-tables-only")
  add_compile_options(-fsanitize=${PWC_SANITIZE})
  add_link_options(-fsanitize=${PWC_SANITIZE})
endif()

if(PWC_SANITIZE STREQUAL address)
  # The counters guide the fuzzer. Its other probes would slow every test down.
  add_compile_options(-fsanitize=undefined -fno-sanitize-recover=all
                      -fsanitize-coverage=inline-8bit-counters,pc-table)
  add_link_options(-fsanitize=undefined)
endif()

# An object does not say where its sources were checked out, so ccache can give it to any clone.
add_compile_options(-ffile-prefix-map=${PROJECT_SOURCE_DIR}=.)

include(scripts/cmake/Libraries.cmake)
include(scripts/cmake/Targets.cmake)
include(scripts/cmake/Web.cmake)

add_subdirectory(runtime)
add_subdirectory(grammar)
add_subdirectory(compiler)

include(scripts/cmake/Install.cmake)

if(PWC_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
