// A directive is one part of a format string, such as `%-8s` or `%02d`.

#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc::strings {

struct Directive {
  // The flags are any of "-+ 0#".
  std::string flags;

  std::int64_t width = 0;
  std::optional<std::int64_t> precision;
  char conversion = 's';

  bool has(char flag) const { return flags.find(flag) != std::string::npos; }
};

// The value may depend on the date.
ir::Text apply_directive(Machine& machine, const Directive& directive, const Value& value);

}  // namespace pwc::frontend::pbc::strings
