// Each function adds the tables of the file that it is named for.

#pragma once

#include "compiler/frontend/pbc/ruby/library.h"

namespace pwc::frontend::pbc::strings {

void add_encodings(Library& library);
void add_formatting(Library& library);
void add_json_generator(Library& library);
void add_long_hex(Library& library);
void add_match_data(Library& library);
void add_quoting(Library& library);
void add_regexps(Library& library);
void add_shellwords(Library& library);
void add_string_affixes(Library& library);
void add_string_basics(Library& library);
void add_string_case(Library& library);
void add_string_numbers(Library& library);
void add_string_search(Library& library);
void add_string_sets(Library& library);
void add_string_slices(Library& library);
void add_string_splitting(Library& library);
void add_string_substitution(Library& library);
void add_string_trimming(Library& library);
void add_symbols(Library& library);

}  // namespace pwc::frontend::pbc::strings
