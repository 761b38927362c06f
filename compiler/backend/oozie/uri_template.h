// What a PBC job needs and no PBC job makes is written as a URI template.

#pragma once

#include <optional>
#include <string>

#include "compiler/lower/awaited_days.h"

namespace pwc::backend::oozie {

struct UriTemplate {
  std::string text;
  lower::PathDate date;
};

// This gives nothing unless all that changes in the text is the year, month and day of one date.
// `is_encoded` says that the text is a URI already, and otherwise it is a path to be made one.
std::optional<UriTemplate> uri_template_of(const plan::Expressions& expressions, plan::TextId text,
                                           bool is_encoded);

}  // namespace pwc::backend::oozie
