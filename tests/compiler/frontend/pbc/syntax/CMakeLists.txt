pwc_unit_test(pbc_syntax_test
  SOURCES
    dump.cpp
    mistakes_test.cpp
    parse_test.cpp
    parsing.cpp
    recovery_test.cpp
  USES pwc_pbc_syntax)

target_compile_definitions(pbc_syntax_test PRIVATE
  PBC_CASES="${PROJECT_SOURCE_DIR}/tests/conformance/pbc")
