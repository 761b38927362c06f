pwc_library(pwc_console_http USES pwc_support)
