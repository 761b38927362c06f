pwc_library(pwc_console_access
  SOURCES
    gate.cpp
    secret.cpp
    sign_in_code.cpp
    token_file.cpp
  USES pwc_console_http PkgConfig::gnutls)
