pwc_library(pwc_backend_common
  SOURCES
    context.cpp
    fixed_settings.cpp
    folder_ownership.cpp
    identifiers.cpp
    output_folder.cpp
    temporary_file.cpp
  USES pwc_diagnostics pwc_ir pwc_lower pwc_project static::utf8proc static::xxhash)
