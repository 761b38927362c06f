pwc_library(pwc_oozie_submission
  SOURCES
    configuration.cpp
    locator.cpp
    missing.cpp
    missing_dollar.cpp
    name_node.cpp
    no_break_space.cpp
    properties_file.cpp
    reader.cpp
    secrets.cpp
    session.cpp
    submission.cpp
    written.cpp
  USES pwc_oozie_el pwc_oozie_xml pwc_project pwc_secrets)
