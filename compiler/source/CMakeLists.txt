pwc_library(pwc_source
  SOURCES
    boundary.cpp
    disk.cpp
    edit.cpp
    files.cpp
    git_index.cpp
    overlay.cpp
    recorder.cpp
    utf8.cpp
  USES fmt::fmt static::utf8proc static::xxhash)
