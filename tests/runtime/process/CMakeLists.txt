pwc_unit_test(process_test
  SOURCES
    shared_listing_test.cpp
    tool_runner_test.cpp
  USES pwc_process nlohmann_json::nlohmann_json)
