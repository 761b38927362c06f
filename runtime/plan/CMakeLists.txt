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
    calls.cpp
    civil.cpp
    compared_products.cpp
    cron.cpp
    day_set.cpp
    decode_action.cpp
    decode_expressions.cpp
    decode_plan.cpp
    decode_workflow.cpp
    describe.cpp
    envelope.cpp
    evaluate.cpp
    hook_settings.cpp
    java_classes.cpp
    java_pattern.cpp
    java_regex.cpp
    java_text.cpp
    limits.cpp
    mounts.cpp
    name_search.cpp
    outline_index.cpp
    partitions.cpp
    plan.cpp
    plan_file.cpp
    producers.cpp
    products.cpp
    readiness.cpp
    recurrence.cpp
    schedule.cpp
    schemes.cpp
    search_cache.cpp
    secrets.cpp
    shape.cpp
    shell_words.cpp
    spell_call.cpp
    time_limit.cpp
    uri.cpp
    workflow.cpp
    zone.cpp
    ${schema_header}
  USES static::abseil static::pcre2 static::xxhash static::zstd)

target_include_directories(pwc_plan SYSTEM PUBLIC ${generated} ${FLATBUFFERS_INCLUDE_DIR})
