pwc_unit_test(process_test
  SOURCES
    helper_test.cpp
    shared_listing_test.cpp
  USES pwc_process nlohmann_json::nlohmann_json)
