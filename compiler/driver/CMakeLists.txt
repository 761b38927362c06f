pwc_library(pwc_driver
  SOURCES
    accepted.cpp
    catalogue.cpp
    compile.cpp
    fingerprint.cpp
    front_ends.cpp
    outline.cpp
    size.cpp
  USES pwc_checks pwc_frontend_oozie pwc_frontend_pbc pwc_ir pwc_link pwc_project pwc_secrets
       pwc_backend_airflow static::xxhash)
