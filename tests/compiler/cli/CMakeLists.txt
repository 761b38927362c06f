pwc_unit_test(cli_test
  SOURCES file_changes_test.cpp settings_draft_test.cpp ${PROJECT_SOURCE_DIR}/compiler/cli/file_changes.cpp
  USES pwc_backend_common pwc_terminal)
