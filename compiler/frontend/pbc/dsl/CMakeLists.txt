pwc_library(pwc_pbc_dsl
  SOURCES
    dsl.cpp
    expansion.cpp
    hook_words.cpp
    job.cpp
    job_type.cpp
    job_words.cpp
    late.cpp
    loading.cpp
    lower.cpp
    macro_words.cpp
    resolve.cpp
    shell_quote.cpp
    start_time.cpp
  USES pwc_pbc_job_types pwc_pbc_ruby pwc_project pwc_secrets)
