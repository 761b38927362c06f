find_package(GTest REQUIRED)
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

# pwc_unit_test(NAME [LAUNCHER word...] SOURCES file... USES target...)
function(pwc_unit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LAUNCHER;SOURCES;USES")
  pwc_program(${name} SOURCES ${arg_SOURCES} USES ${arg_USES} GTest::gmock GTest::gtest_main)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

  # Optimising test bodies costs more build time than it saves in running them.
  target_compile_options(${name} PRIVATE -O0)
  add_test(NAME ${name} COMMAND ${arg_LAUNCHER} $<TARGET_FILE:${name}> --gtest_brief=1)
endfunction()

add_subdirectory(runtime)
add_subdirectory(compiler)

add_test(NAME golden
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/golden.py
          --bin ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})

add_test(NAME rules_page
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/rules/make_page.py
          --bin ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})

add_test(NAME follow_help
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/rules/follow_help.py
          --bin ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
set_tests_properties(follow_help PROPERTIES LABELS unsanitized)

add_test(NAME layers
  COMMAND Python3::Interpreter -B -m unittest layers_test
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(layers PROPERTIES LABELS unsanitized)

add_subdirectory(browser)
add_subdirectory(conformance)
add_subdirectory(fuzz)
add_subdirectory(install)
add_subdirectory(parity)
