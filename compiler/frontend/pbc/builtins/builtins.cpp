#include "compiler/frontend/pbc/builtins/builtins.h"

#include "compiler/frontend/pbc/builtins/codecs/codecs.h"
#include "compiler/frontend/pbc/builtins/collections/collections.h"
#include "compiler/frontend/pbc/builtins/core/core.h"
#include "compiler/frontend/pbc/builtins/files/files.h"
#include "compiler/frontend/pbc/builtins/formats/formats.h"
#include "compiler/frontend/pbc/builtins/numbers/numbers.h"
#include "compiler/frontend/pbc/builtins/text/text.h"
#include "compiler/frontend/pbc/builtins/time/time.h"

namespace pwc::frontend::pbc {

void add_builtins(Library& library) {
  add_core(library);
  add_collections(library);
  add_text(library);
  add_numbers(library);
  add_time(library);
  add_files(library);
  add_formats(library);
  add_codecs(library);
}

}  // namespace pwc::frontend::pbc
