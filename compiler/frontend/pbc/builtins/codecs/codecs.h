#pragma once

#include "compiler/frontend/pbc/ruby/library.h"

namespace pwc::frontend::pbc {

// These are Ruby's libraries that encode a text or take it apart: Digest, Zlib, Base64, URI and
// CGI.
void add_codecs(Library& library);

}  // namespace pwc::frontend::pbc
