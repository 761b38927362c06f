pwc_library(pwc_secrets
  SOURCES
    actions.cpp
    addresses.cpp
    alerts.cpp
    clients.cpp
    collector.cpp
    commands.cpp
    files.cpp
    findings.cpp
    names.cpp
    programs.cpp
    setting_lines.cpp
  USES pwc_ir pwc_project static::xxhash)
