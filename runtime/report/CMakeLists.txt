pwc_library(pwc_report
  SOURCES
    alert_rows.cpp
    audit_rows.cpp
    change_wording.cpp
    forecast_rows.cpp
    forecast_wording.cpp
    graph_wording.cpp
    history_rows.cpp
    prometheus.cpp
    simulation_wording.cpp
    status_rows.cpp
    status_wording.cpp
    timeline_rows.cpp
    why_wording.cpp
    wording.cpp
  USES pwc_operations nlohmann_json::nlohmann_json)
