#include "compiler/backend/common/characters.h"

#include <iterator>

#include <utf8proc.h>

namespace pwc::backend {

Character take_character(std::string_view& text) {
  utf8proc_int32_t code = 0;
  const utf8proc_ssize_t size = utf8proc_iterate(
      reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);

  const Character first =
      size < 0 ? Character{text.substr(0, 1)} : Character{text.substr(0, size), code};
  text.remove_prefix(first.bytes.size());
  return first;
}

}  // namespace pwc::backend
