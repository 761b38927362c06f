pwc_library(pwc_process
  SOURCES
    clients.cpp
    data_probe.cpp
    event_loop.cpp
    helper.cpp
    job_files.cpp
    job_runner.cpp
    json.cpp
    mail.cpp
    mounts.cpp
    notifier.cpp
    scripts.cpp
    spawn.cpp
    sweep.cpp
    warden.cpp
  USES pwc_scheduler nlohmann_json::nlohmann_json Threads::Threads)
