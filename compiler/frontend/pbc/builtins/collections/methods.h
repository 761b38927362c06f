// Each function adds the table of the file that it is named for.

#pragma once

#include "compiler/frontend/pbc/ruby/library.h"

namespace pwc::frontend::pbc::collections {

void add_array(Library& library);
void add_array_access(Library& library);
void add_array_changes(Library& library);
void add_array_combinations(Library& library);
void add_array_splicing(Library& library);
void add_enumerable(Library& library);
void add_enumerable_groups(Library& library);
void add_enumerable_order(Library& library);
void add_enumerator(Library& library);
void add_enumerator_cursor(Library& library);
void add_hash(Library& library);
void add_hash_transforms(Library& library);
void add_lazy(Library& library);
void add_open_struct(Library& library);
void add_range(Library& library);
void add_range_walks(Library& library);
void add_set(Library& library);
void add_struct(Library& library);

}  // namespace pwc::frontend::pbc::collections
