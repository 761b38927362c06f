#pragma once

#include <string>
#include <vector>

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/frontend/oozie/el/syntax.h"
#include "compiler/frontend/oozie/el/value.h"
#include "compiler/frontend/oozie/submission/configuration.h"
#include "compiler/ir/without_holes.h"

namespace pwc::frontend::oozie {

// An evaluated text remembers the places that it came from.
struct EvaluatedText {
  // A source is a property that went into the text.
  struct Source {
    std::string name;
    std::string value;
    source::Location location;

    // The text reads the property in this range.
    el::Range range;
  };

  el::Value value;
  source::Location location;
  std::vector<Source> sources;

  // `coord:conf` or its like has read these keys, which nothing sets. Each is placed at its call.
  std::vector<Source> unset_keys;

  bool is_known() const { return value.is_known(); }

  // The word is the whole text, when that is the same on every run.
  const std::string& word() const { return ir::without_holes(value.text); }

  // The origin is the line to change: the property that gave the whole value, or else the text.
  source::Location origin() const;

  Setting as_setting() const { return {value.text, origin(), is_known(), location}; }

  // The finding is placed at the origin, with notes on the other places.
  diagnostics::Diagnostic& report(diagnostics::Diagnostics& out, const diagnostics::Rule& rule,
                                  std::string message) const;
};

}  // namespace pwc::frontend::oozie
