pwc_unit_test(source_test
  SOURCES
    edit_test.cpp
    file_system_test.cpp
    git_index_test.cpp
  USES pwc_source Threads::Threads)
