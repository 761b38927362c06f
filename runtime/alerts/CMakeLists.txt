pwc_library(pwc_alerts
  USES pwc_forecast pwc_process)
