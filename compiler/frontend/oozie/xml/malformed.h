// Expat stops at the first mistake, and says little of it. Here the common ones are named, and
// mended where the meaning is plain, so that the rest of the file can be read.

#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <expat.h>

#include "compiler/diagnostics/fix.h"
#include "compiler/frontend/oozie/templates/filled_text.h"

namespace pwc::frontend::oozie::xml {

// This is where Expat has stopped, and why.
struct Stop {
  XML_Error error = XML_ERROR_NONE;
  std::size_t offset = 0;

  // These are the names in the start tags of the open elements, as parts of the text.
  std::vector<std::string_view> open;
};

struct Mistake {
  std::string message;
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string help;

  // The start tag of an element that is still open is here.
  std::optional<std::size_t> open_tag;

  // Reading goes on with this change, if there is one.
  std::optional<templates::Replacement> mending;

  // The mending is offered as a fix if it has a safety.
  std::optional<diagnostics::Safety> safety;

  // What looks like a tag is no mistake if it is a token of this name, as in `<HOST>`.
  std::string token;
};

Mistake explain(std::string_view text, const Stop& stop);

}  // namespace pwc::frontend::oozie::xml
