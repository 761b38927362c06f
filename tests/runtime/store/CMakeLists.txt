pwc_unit_test(store_test
  LAUNCHER Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/tests/runtime/cli/mariadb.py
  SOURCES
    address_test.cpp
    store_test.cpp
    threads_test.cpp
  USES pwc_store)
