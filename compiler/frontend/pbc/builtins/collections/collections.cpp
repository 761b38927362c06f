#include "compiler/frontend/pbc/builtins/collections/collections.h"

#include "compiler/frontend/pbc/builtins/collections/methods.h"

namespace pwc::frontend::pbc {

void add_collections(Library& library) {
  collections::add_array(library);
  collections::add_array_access(library);
  collections::add_array_changes(library);
  collections::add_array_combinations(library);
  collections::add_array_splicing(library);
  collections::add_enumerable(library);
  collections::add_enumerable_groups(library);
  collections::add_enumerable_order(library);
  collections::add_enumerator(library);
  collections::add_enumerator_cursor(library);
  collections::add_hash(library);
  collections::add_hash_transforms(library);
  collections::add_lazy(library);
  collections::add_open_struct(library);
  collections::add_range(library);
  collections::add_range_walks(library);
  collections::add_set(library);
  collections::add_struct(library);
}

}  // namespace pwc::frontend::pbc
