pwc_library(pwc_console_load
  SOURCES
    shared_answers.cpp
    sharing_policy.cpp
    turns.cpp
  USES pwc_console_http)
