# Each folder builds on those before it.
add_subdirectory(rules)
add_subdirectory(templates)
add_subdirectory(xml)
add_subdirectory(el)
add_subdirectory(submission)
add_subdirectory(workflow)
add_subdirectory(copy)
add_subdirectory(coordinator)

pwc_library(pwc_frontend_oozie
  SOURCES
    bundle.cpp
    job_collector.cpp
    job_survey.cpp
    job_unit.cpp
    oozie.cpp
    oozie_files.cpp
    outline.cpp
    own_defaults.cpp
    unchosen_jobs.cpp
    workflow_job.cpp
    written_texts.cpp
  USES pwc_oozie_coordinator)
