pwc_library(pwc_workflow
  SOURCES
    activity.cpp
    bench.cpp
    file_change.cpp
    file_system.cpp
    glob.cpp
    hadoop_files.cpp
    host.cpp
    interpreter.cpp
    journal.cpp
    local_files.cpp
    operations.cpp
    properties.cpp
    rehearsal.cpp
    workflow_driver.cpp
  USES pwc_process)
