// The texts of an XML or properties file are listed here as they are written, each with its role.

#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "compiler/frontend/oozie/el/signatures.h"
#include "compiler/ir/outline.h"
#include "compiler/source/files.h"

namespace pwc::frontend::oozie {

// All the views are of the file's text.
struct WrittenText {
  std::string_view text;

  // Without a phase, a `${name}` is replaced as text and is no expression.
  std::optional<el::Phase> phase;

  // The whole text may be a name, which it defines if it has a definition.
  std::optional<ir::Name::Kind> kind;
  std::string_view definition;

  // Such a property is a variable of the file that sets it, and is not only passed on.
  bool is_for_own_file = false;

  bool is_uri_template = false;
};

struct WrittenTexts {
  std::vector<WrittenText> texts;

  // These are the `<data-in>` and `<data-out>` elements.
  std::vector<std::string_view> events;

  // No comment can start within these.
  std::vector<std::string_view> verbatim;
};

WrittenTexts written_texts_of(const source::File& file);

}  // namespace pwc::frontend::oozie
