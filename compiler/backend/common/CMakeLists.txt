pwc_library(pwc_backend_common
  SOURCES
    characters.cpp
    context.cpp
    cron_fields.cpp
    delays.cpp
    draft.cpp
    fixed_values.cpp
    folder.cpp
    hooks.cpp
    identifiers.cpp
    owner.cpp
    time_limits.cpp
  USES pwc_diagnostics pwc_ir pwc_project static::utf8proc static::xxhash)
