#include "compiler/frontend/pbc/builtins/files/files.h"

#include "compiler/frontend/pbc/builtins/files/methods.h"

namespace pwc::frontend::pbc {

void add_files(Library& library) {
  files::add_dir(library);
  files::add_file(library);
  files::add_open_file(library);
  files::add_path_text(library);
  files::add_pathname(library);
  files::add_ruby_files(library);
}

}  // namespace pwc::frontend::pbc
