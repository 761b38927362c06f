pwc_library(pwc_alerts
  SOURCES
    causes.cpp
    channels.cpp
    courier.cpp
    events.cpp
    gathering.cpp
    lateness.cpp
    message.cpp
    monitor.cpp
    project.cpp
    update.cpp
  USES pwc_forecast pwc_process)
