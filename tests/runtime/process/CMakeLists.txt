pwc_unit_test(process_test
  SOURCES
    clients_test.cpp
    log_writer_test.cpp
    redactor_test.cpp
    shared_listing_test.cpp
    spawn_test.cpp
    tool_runner_test.cpp
  USES pwc_process nlohmann_json::nlohmann_json)
