pwc_library(pwc_project
  SOURCES
    baseline.cpp
    ignore_comments.cpp
    inputs.cpp
    levels.cpp
    lint_settings.cpp
    manifest.cpp
    path_pattern.cpp
    project.cpp
    run_settings.cpp
    server_settings.cpp
    setting.cpp
    settings_draft.cpp
    settings_file.cpp
    submitted_values.cpp
    toml.cpp
  USES pwc_diagnostics pwc_plan)
target_link_libraries(pwc_project PRIVATE static::toml)
