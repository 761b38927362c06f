#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/frontend/oozie/templates/templates.h"
#include "compiler/frontend/oozie/xml/element.h"
#include "compiler/source/files.h"
#include "runtime/support/memo.h"

namespace pwc::frontend::oozie::xml {

// Each element of a document is where it was meant to be, as far as mistakes let that be told.
struct Document {
  // There is none if the file cannot be read that far, and the findings say why.
  std::optional<Element> root;
  diagnostics::Diagnostics findings;

  // This is set for a bundle, coordinator or workflow in which every element has the children and
  // attributes that it must have.
  bool is_whole_application = false;

  // These are the tokens that stand where XML or its schema allows no such text.
  std::vector<Text> unfilled;

  // The elements point into this.
  std::set<std::string, std::less<>> namespaces;
};

// Each file is filled in, parsed and held to its schema once, however many jobs use it. Any number
// of threads may ask at once, and the references stay valid.
class Documents {
 public:
  Documents(const templates::Templates& templates, const project::Settings& settings)
      : templates_(templates), settings_(settings) {}

  const Document& parsed(const source::Files& files, source::FileId id);

 private:
  const templates::Templates& templates_;
  const project::Settings& settings_;
  support::Memo<source::FileId, Document> documents_;
};

}  // namespace pwc::frontend::oozie::xml
