#pragma once

#include "compiler/frontend/pbc/ruby/library.h"

namespace pwc::frontend::pbc::dates {

void add_parts(Library& library);
void add_formats(Library& library);
void add_date(Library& library);
void add_time_methods(Library& library);
void add_constructors(Library& library);
void add_readers(Library& library);
void add_date_util(Library& library);

// These are from ActiveSupport.
void add_durations(Library& library);
void add_periods(Library& library);
void add_shifts(Library& library);

}  // namespace pwc::frontend::pbc::dates
