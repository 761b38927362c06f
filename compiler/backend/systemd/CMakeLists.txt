pwc_library(pwc_backend_systemd
  SOURCES
    calendar.cpp
    day_patterns.cpp
    due_times.cpp
    services.cpp
    systemd.cpp
    units.cpp
  USES pwc_backend_common)

pwc_embed(pwc_backend_systemd systemd_readme deploying.md)
