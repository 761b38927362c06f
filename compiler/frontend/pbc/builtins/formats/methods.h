// Each function adds the tables of the file that it is named for.

#pragma once

#include "compiler/frontend/pbc/ruby/library.h"

namespace pwc::frontend::pbc::formats {

void add_binding(Library& library);
void add_csv(Library& library);
void add_csv_converters(Library& library);
void add_csv_rows(Library& library);
void add_erb(Library& library);
void add_json(Library& library);
void add_yaml(Library& library);
void add_yaml_emitter(Library& library);

}  // namespace pwc::frontend::pbc::formats
