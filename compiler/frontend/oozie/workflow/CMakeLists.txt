pwc_library(pwc_oozie_workflow
  SOURCES
    fork_join.cpp
    graph.cpp
    lower.cpp
    missing_script.cpp
    step.cpp
    unreachable_node.cpp
    workflows.cpp
  USES pwc_oozie_submission)
