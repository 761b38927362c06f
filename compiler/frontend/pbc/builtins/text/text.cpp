#include "compiler/frontend/pbc/builtins/text/text.h"

#include "compiler/frontend/pbc/builtins/text/methods.h"

namespace pwc::frontend::pbc {

void add_text(Library& library) {
  strings::add_encodings(library);
  strings::add_formatting(library);
  strings::add_json_generator(library);
  strings::add_long_hex(library);
  strings::add_match_data(library);
  strings::add_quoting(library);
  strings::add_regexps(library);
  strings::add_shellwords(library);
  strings::add_string_affixes(library);
  strings::add_string_basics(library);
  strings::add_string_case(library);
  strings::add_string_numbers(library);
  strings::add_string_search(library);
  strings::add_string_sets(library);
  strings::add_string_slices(library);
  strings::add_string_splitting(library);
  strings::add_string_substitution(library);
  strings::add_string_trimming(library);
  strings::add_symbols(library);
}

}  // namespace pwc::frontend::pbc
