pwc_unit_test(secrets_test
  SOURCES
    search_test.cpp
  USES pwc_secrets)
