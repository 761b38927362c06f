set(gather ${PROJECT_SOURCE_DIR}/scripts/cmake/GatherRules.cmake)
set(gathered ${CMAKE_CURRENT_BINARY_DIR}/gathered_rules.h)
file(GLOB rule_headers CONFIGURE_DEPENDS rules/*.h)

add_custom_command(
  OUTPUT ${gathered}
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=${gathered} -P ${gather}
  DEPENDS ${gather} ${rule_headers}
  COMMENT "Gathering the rules"
  VERBATIM)

pwc_library(pwc_diagnostics
  SOURCES
    ${gathered}
    catalogue.cpp
    diagnostics.cpp
    mistakes.cpp
    near_match.cpp
  USES pwc_source static::abseil)
target_include_directories(pwc_diagnostics SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

add_subdirectory(print)
