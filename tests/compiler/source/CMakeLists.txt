pwc_unit_test(source_test
  SOURCES
    file_system_test.cpp
    git_index_test.cpp
  USES pwc_source Threads::Threads)
