pwc_library(pwc_backend_plan
  SOURCES
    encode_action.cpp
    encode_expressions.cpp
    encode_plan.cpp
    encode_workflow.cpp
    plan_writer.cpp
  USES pwc_backend_common pwc_ir pwc_plan_codec)
