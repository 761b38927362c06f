pwc_library(pwc_pbc_codecs
  SOURCES
    base64.cpp
    bytes.cpp
    codecs.cpp
    digest.cpp
    percent.cpp
    uri.cpp
    uri_class.cpp
    uri_syntax.cpp
    www_form.cpp
    zlib.cpp
  USES pwc_pbc_files pwc_pbc_ruby pwc_pbc_spans pwc_pbc_text static::md static::zlib)
