// The core is what every object has, and the classes that the language itself rests on.

#pragma once

#include "compiler/frontend/pbc/ruby/library.h"

namespace pwc::frontend::pbc {

void add_core(Library& library);

// `add_core` is made of these parts.
void add_object(Library& library);
void add_kernel(Library& library);
void add_comparable(Library& library);
void add_marshal(Library& library);
void add_mixins(Library& library);
void add_module(Library& library);
void add_proc(Library& library);
void add_nil_and_booleans(Library& library);
void add_exceptions(Library& library);
void add_outside_world(Library& library);

}  // namespace pwc::frontend::pbc
