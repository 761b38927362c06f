pwc_library(pwc_link
  SOURCES linker.cpp relocate.cpp secret_table.cpp
  USES pwc_ir pwc_secrets)
