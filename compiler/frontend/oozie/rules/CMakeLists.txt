pwc_library(pwc_oozie_rules
  SOURCES related_findings.cpp repeated_findings.cpp
  USES pwc_diagnostics pwc_ir)
