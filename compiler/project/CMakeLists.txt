pwc_library(pwc_project
  SOURCES
    ignore_comments.cpp
    inputs.cpp
    levels.cpp
    manifest.cpp
    project.cpp
    run_settings.cpp
    setting.cpp
    settings_file.cpp
    toml.cpp
  USES pwc_diagnostics pwc_plan)
target_link_libraries(pwc_project PRIVATE static::toml)
