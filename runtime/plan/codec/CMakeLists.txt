set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(schema_header ${generated}/plan_generated.h)

add_custom_command(
  OUTPUT ${schema_header}
  COMMAND ${FLATC} --cpp --scoped-enums -o ${generated} ${CMAKE_CURRENT_SOURCE_DIR}/plan.fbs
  DEPENDS plan.fbs
  COMMENT "Generating the accessors of plan.fbs"
  VERBATIM)

pwc_library(pwc_plan_codec
  SOURCES
    decode_action.cpp
    decode_expressions.cpp
    decode_plan.cpp
    decode_workflow.cpp
    envelope.cpp
    plan_cache.cpp
    plan_file.cpp
    ${schema_header}
  USES pwc_plan static::xxhash static::zstd)

target_include_directories(pwc_plan_codec SYSTEM PUBLIC ${generated} ${FLATBUFFERS_INCLUDE_DIR})
