// What a PBC job needs that no PBC job makes, as a URI template.

#pragma once

#include <optional>
#include <string>

#include "compiler/backend/oozie/selector.h"

namespace pwc::backend::oozie {

struct OutsidePath {
  std::string uri_template;

  // The day whose fields the template prints. Nothing when it prints none.
  std::optional<plan::NumberId> day;

  Grain grain = Grain::Day;

  // The first day that has the same path as `day` has at that moment.
  time::Day day_at(const plan::Expressions& expressions, const plan::Moment& moment) const;
};

// Nothing unless all that changes in the text is the year, month and day of one date.
// `is_encoded` says that the text is a URI already, and otherwise it is a path to be made one.
std::optional<OutsidePath> outside_path(const plan::Expressions& expressions, plan::TextId text,
                                        bool is_encoded);

}  // namespace pwc::backend::oozie
