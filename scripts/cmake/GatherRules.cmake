# Writes OUTPUT, a header that lists every rule declared in ROOT/compiler/diagnostics/rules.

file(GLOB headers RELATIVE ${ROOT} ${ROOT}/compiler/diagnostics/rules/*.h)

set(includes "")
set(addresses "")
foreach(header IN LISTS headers)
  string(APPEND includes "#include \"${header}\"\n")

  file(READ ${ROOT}/${header} text)
  string(REGEX MATCHALL "inline constexpr Rule[ \n]+[a-z_0-9]+" declarations "${text}")
  foreach(declaration IN LISTS declarations)
    string(REGEX MATCH "[a-z_0-9]+$" rule "${declaration}")
    string(APPEND addresses "    &${rule},\n")
  endforeach()
endforeach()

file(WRITE ${OUTPUT} "#pragma once

#include <array>

${includes}
namespace pwc::diagnostics::rules {

inline constexpr std::array gathered{
${addresses}};

}
")
