// A password or key in a data file is left out of the plan, as one in `ENV` is.

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/frontend/pbc/builtins/formats/data_text.h"
#include "compiler/secrets/found.h"
#include "compiler/secrets/names.h"

namespace pwc::frontend::pbc::formats {

// A setting says where in its file a value stands.
struct Setting {
  // These are the keys and rows that lead to it. A row goes by its first value and not by its
  // number, so that adding one gives no other row's variable a new meaning.
  std::vector<std::string> path;

  std::string name;
};

// The keys of a mapping such as `rename` or `masking` are columns, and `password: sha256` there
// says what to do with one.
bool describes_column(std::string_view mapping, std::string_view value);

secrets::Finds secrets_in(const secrets::Names& names, std::string_view name,
                          std::string_view value);

// The value was parsed from `extent` of a text that is from a file. What a template has put in is
// no secret of that file's.
ir::Text without_secrets(Machine& machine, const DataText& text, Extent extent,
                         const Setting& setting, std::string_view value);

}  // namespace pwc::frontend::pbc::formats
