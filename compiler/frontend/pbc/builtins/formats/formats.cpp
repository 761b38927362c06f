#include "compiler/frontend/pbc/builtins/formats/formats.h"

#include "compiler/frontend/pbc/builtins/formats/methods.h"

namespace pwc::frontend::pbc {

void add_formats(Library& library) {
  formats::add_binding(library);
  formats::add_csv(library);
  formats::add_csv_converters(library);
  formats::add_csv_rows(library);
  formats::add_erb(library);
  formats::add_json(library);
  formats::add_yaml(library);
  formats::add_yaml_emitter(library);
}

}  // namespace pwc::frontend::pbc
