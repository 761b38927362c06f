add_subdirectory(text)

pwc_library(pwc_pbc_builtins
  SOURCES builtins.cpp
  USES
    pwc_pbc_text
)
