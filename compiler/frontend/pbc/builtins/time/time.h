#pragma once

#include "compiler/frontend/pbc/ruby/library.h"

namespace pwc::frontend::pbc {

// The tables are those of Date, DateTime, Time, and the module DateUtil, which holds Patriot's date
// functions.
void add_time(Library& library);

}  // namespace pwc::frontend::pbc
