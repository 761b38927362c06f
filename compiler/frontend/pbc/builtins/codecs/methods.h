// Each function adds the tables of the file that it is named for.

#pragma once

#include "compiler/frontend/pbc/ruby/library.h"

namespace pwc::frontend::pbc::codecs {

void add_base64(Library& library);
void add_bytes(Library& library);
void add_digest(Library& library);
void add_percent(Library& library);
void add_uri(Library& library);
void add_uri_class(Library& library);
void add_www_form(Library& library);
void add_zlib(Library& library);

}  // namespace pwc::frontend::pbc::codecs
