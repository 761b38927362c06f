set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(schema_header ${generated}/plan_generated.h)

add_custom_command(
  OUTPUT ${schema_header}
  COMMAND ${FLATC} --cpp --scoped-enums -o ${generated} ${CMAKE_CURRENT_SOURCE_DIR}/plan.fbs
  DEPENDS plan.fbs
  COMMENT "Generating the accessors of plan.fbs"
  VERBATIM)

pwc_library(pwc_plan
  SOURCES
    action.cpp
    bounds.cpp
    compared_products.cpp
    decode_action.cpp
    decode_expressions.cpp
    decode_plan.cpp
    decode_workflow.cpp
    describe.cpp
    due_time.cpp
    envelope.cpp
    evaluate.cpp
    hook_settings.cpp
    limits.cpp
    mounts.cpp
    name_search.cpp
    plan.cpp
    plan_file.cpp
    producers.cpp
    products.cpp
    readiness.cpp
    schedule.cpp
    schemes.cpp
    search_cache.cpp
    shape.cpp
    skeleton_index.cpp
    time_limit.cpp
    workflow.cpp
    ${schema_header}
  USES pwc_el pwc_support pwc_time static::xxhash static::zstd)

target_include_directories(pwc_plan SYSTEM PUBLIC ${generated} ${FLATBUFFERS_INCLUDE_DIR})
