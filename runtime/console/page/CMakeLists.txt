pwc_library(pwc_page SOURCES page.cpp)

set(subjects_folder ${PROJECT_SOURCE_DIR}/runtime/console/openapi)
set(description ${CMAKE_CURRENT_BINARY_DIR}/openapi.json)
file(GLOB subjects CONFIGURE_DEPENDS ${subjects_folder}/*.yaml)

add_custom_command(
  OUTPUT ${description}
  COMMAND ${NODE} ${PWC_WEB_SCRIPTS}/merge_openapi.mjs ${subjects_folder} ${description}
  DEPENDS node_modules ${PWC_WEB_SCRIPTS}/merge_openapi.mjs ${subjects}
  COMMENT "Merging the API's description"
  VERBATIM)

pwc_bundle(pwc_page console app/main.tsx)
pwc_embed(pwc_page console_html index.html)
pwc_embed(pwc_page console_icon icon.svg)
pwc_embed(pwc_page openapi ${description})
