// Each function adds the tables of the file that it is named for.

#pragma once

#include <string_view>

#include "compiler/frontend/pbc/ruby/library.h"

namespace pwc::frontend::pbc::files {

// These are the reasons for which methods are refused.
constexpr std::string_view changes_nothing =
    "compiling changes nothing on the disk; do this in the job's command";
constexpr std::string_view differs_by_checkout =
    "it differs from one checkout to the next; look at the file in the job's command";

void add_dir(Library& library);
void add_file(Library& library);
void add_open_file(Library& library);
void add_path_text(Library& library);
void add_pathname(Library& library);
void add_ruby_files(Library& library);

}  // namespace pwc::frontend::pbc::files
