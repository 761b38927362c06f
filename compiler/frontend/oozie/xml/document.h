#pragma once

#include <optional>

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/frontend/oozie/xml/parse.h"
#include "compiler/source/files.h"
#include "runtime/support/memo.h"

namespace pwc::frontend::oozie::xml {

struct Document {
  // There is none if the file cannot be used or is not well formed, and the findings say why.
  std::optional<Element> root;
  diagnostics::Diagnostics findings;

  // The elements point into this.
  Parser::Namespaces namespaces;
};

struct Validation {
  bool is_valid = false;
  diagnostics::Diagnostics findings;
};

// Each file is parsed and held to its schema once, however many jobs use it. Any number of threads
// may ask at once, and the references stay valid.
class Documents {
 public:
  const Document& parsed(const source::Files& files, source::FileId file);

  // The document must have a root.
  const Validation& validated(const Element& root);

 private:
  support::Memo<source::FileId, Document> documents_;
  support::Memo<source::FileId, Validation> validations_;
};

}  // namespace pwc::frontend::oozie::xml
