#include "compiler/frontend/pbc/builtins/codecs/codecs.h"

#include "compiler/frontend/pbc/builtins/codecs/methods.h"

namespace pwc::frontend::pbc {

void add_codecs(Library& library) {
  codecs::add_base64(library);
  codecs::add_bytes(library);
  codecs::add_digest(library);
  codecs::add_percent(library);
  codecs::add_uri(library);
  codecs::add_uri_class(library);
  codecs::add_www_form(library);
  codecs::add_zlib(library);
}

}  // namespace pwc::frontend::pbc
