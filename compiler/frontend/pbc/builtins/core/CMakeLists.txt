pwc_library(pwc_pbc_core
  SOURCES
    calls.cpp
    comparable.cpp
    core.cpp
    exception.cpp
    kernel.cpp
    marshal.cpp
    mixins.cpp
    module.cpp
    nil_and_booleans.cpp
    object.cpp
    outside_world.cpp
    proc.cpp
  USES pwc_pbc_interpreter pwc_pbc_recovery pwc_pbc_ruby pwc_pbc_spans pwc_secrets)
