# Writes OUTPUT, a header that holds the text of the file INPUT as `pwc::embedded::NAME`.

file(READ ${INPUT} text)

file(WRITE ${OUTPUT} "#pragma once

#include <string_view>

namespace pwc::embedded {

inline constexpr char ${NAME}_bytes[] = R\"embedded(${text})embedded\";
inline constexpr std::string_view ${NAME}(${NAME}_bytes, sizeof(${NAME}_bytes) - 1);

}
")
