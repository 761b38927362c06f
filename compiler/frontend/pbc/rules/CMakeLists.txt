pwc_library(pwc_pbc_rules USES pwc_diagnostics)
