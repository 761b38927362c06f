#include "compiler/frontend/oozie/xml/document.h"

#include "compiler/frontend/oozie/xml/validate.h"

namespace pwc::frontend::oozie::xml {

const Document& Documents::parsed(const source::Files& files, source::FileId file) {
  return *documents_.get(file, [&] {
    // Making a parser takes about as long as parsing a small file.
    thread_local Parser parser;

    Document document;
    if (diagnostics::check_usable(files, file, document.findings)) {
      document.root = parser.parse(files[file].text, file, document.namespaces, document.findings);
    }
    return document;
  });
}

const Validation& Documents::validated(const Element& root) {
  return *validations_.get(root.location.file, [&] {
    Validation validation;
    validation.is_valid = validate(root, validation.findings);
    return validation;
  });
}

}  // namespace pwc::frontend::oozie::xml
