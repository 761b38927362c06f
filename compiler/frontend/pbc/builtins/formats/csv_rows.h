#pragma once

#include <vector>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc::formats {

// The headers are an Array, which rows share and never change. If they are the first line of a
// file, `header_line` is a String whose origin is that line, and otherwise it is nil.
Instance& make_row(Machine& machine, const Value& headers, std::vector<Value> fields,
                   const Value& header_line = {}, bool is_header_row = false);

Instance& make_table(Machine& machine, const Value& rows, const Value& headers);

}  // namespace pwc::frontend::pbc::formats
