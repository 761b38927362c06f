# The targets compile in every build, so that they keep up with the code. Only the asan preset
# has libFuzzer to link them with.
pwc_library(pwc_fuzz_targets
  SOURCES exercise.cpp session.cpp targets.cpp
  USES pwc_backend_plan pwc_driver pwc_inspect pwc_lsp pwc_print)

if(PWC_SANITIZE STREQUAL address)
  pwc_program(pwc-fuzz SOURCES main.cpp USES pwc_fuzz_targets)
  target_link_options(pwc-fuzz PRIVATE -fsanitize=fuzzer)
endif()
