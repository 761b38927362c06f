pwc_library(pwc_oozie_copy
  SOURCES
    application.cpp
    secrets.cpp
  USES pwc_oozie_submission)
