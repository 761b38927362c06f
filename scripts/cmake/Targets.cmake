# How the project's own targets are compiled. There is one target a folder.

# A precompiled header hides a missing include, so the release build has none.
if(PWC_PRECOMPILE)
  file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
  add_library(pwc_precompiled OBJECT ${PROJECT_BINARY_DIR}/precompiled.cpp)
  target_precompile_headers(pwc_precompiled PRIVATE
    <algorithm> <array> <charconv> <chrono> <cmath> <deque> <filesystem> <fstream> <functional>
    <map> <memory> <mutex> <numeric> <optional> <ranges> <set> <span> <sstream> <string> <thread>
    <unordered_map> <variant> <vector>
    <absl/container/flat_hash_map.h> <absl/container/flat_hash_set.h> <absl/strings/str_format.h>
    <absl/strings/str_join.h> <absl/strings/str_split.h> <absl/time/time.h>)
endif()

function(pwc_configure target)
  if(PWC_PRECOMPILE)
    target_precompile_headers(${target} REUSE_FROM pwc_precompiled)
  endif()

  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wno-missing-field-initializers
    -ffunction-sections -fdata-sections
    $<$<BOOL:${PWC_WARNINGS_AS_ERRORS}>:-Werror>)
endfunction()

# pwc_library(NAME [SOURCES file...] [USES target...]). A folder of headers has no sources.
function(pwc_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  if(NOT arg_SOURCES)
    add_library(${name} INTERFACE)
    target_link_libraries(${name} INTERFACE ${arg_USES})
    return()
  endif()

  add_library(${name} STATIC ${arg_SOURCES})
  target_link_libraries(${name} PUBLIC ${arg_USES})
  pwc_configure(${name})
endfunction()

# pwc_program(NAME [SHARED_CXX_RUNTIME] SOURCES file... [USES target...])
function(pwc_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "SHARED_CXX_RUNTIME" "" "SOURCES;USES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_USES})
  target_link_options(${name} PRIVATE LINKER:--gc-sections)
  if(NOT arg_SHARED_CXX_RUNTIME)
    target_link_options(${name} PRIVATE -static-libstdc++ -static-libgcc)
  endif()
  pwc_configure(${name})
endfunction()

# pwc_embed(TARGET NAME FILE) lets the target include "embedded/NAME.h", which holds the text of the
# file as `pwc::embedded::NAME`.
function(pwc_embed target name file)
  set(script ${PROJECT_SOURCE_DIR}/scripts/cmake/Embed.cmake)
  set(header ${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.h)
  cmake_path(ABSOLUTE_PATH file)

  add_custom_command(
    OUTPUT ${header}
    COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DINPUT=${file} -DOUTPUT=${header} -P ${script}
    DEPENDS ${script} ${file}
    COMMENT "Embedding ${file}"
    VERBATIM)
  target_sources(${target} PRIVATE ${header})
  target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
