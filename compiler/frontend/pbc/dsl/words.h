// The words of Patriot's DSL are built-in methods of jobs.

#pragma once

#include "compiler/frontend/pbc/ruby/library.h"

namespace pwc::frontend::pbc {

void add_job_words(Library& library);
void add_hook_words(Library& library);
void add_macro_words(Library& library);
void add_job_type_words(Library& library);
void add_expansion_words(Library& library);

// An attribute's word, such as `priority`, sets the param of its own name.
Value set_attribute(Call& call);

}  // namespace pwc::frontend::pbc
