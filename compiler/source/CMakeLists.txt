pwc_library(pwc_source
  SOURCES
    boundary.cpp
    decoding.cpp
    disk.cpp
    edit.cpp
    files.cpp
    git_index.cpp
    git_process.cpp
    overlay.cpp
    recorder.cpp
  USES pwc_support fmt::fmt static::xxhash)
