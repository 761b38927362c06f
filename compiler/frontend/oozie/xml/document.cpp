#include "compiler/frontend/oozie/xml/document.h"

#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/frontend/oozie/templates/tokens.h"
#include "compiler/frontend/oozie/xml/parse.h"
#include "compiler/frontend/oozie/xml/saved_form.h"
#include "compiler/frontend/oozie/xml/sketch.h"
#include "compiler/frontend/oozie/xml/validate.h"

namespace pwc::frontend::oozie::xml {
namespace {

Document template_of_other_tool(source::FileId file) {
  Document document;
  document.findings
      .report(diagnostics::rules::template_file, {file, 0, 0},
              "this file is a template with loops or conditions, so it is not checked")
      .note("pwc can check the file that is made from it");
  return document;
}

}  // namespace

const Document& Documents::parsed(const source::Files& files, source::FileId id) {
  return *documents_.get(id, [&] {
    // Making a parser takes about as long as parsing a small file.
    thread_local Parser parser;

    const source::File& file = files[id];
    Document document;
    std::optional<templates::FilledText> text = text_to_parse(files, id, document.findings);
    if (!text) {
      return document;
    }

    const bool has_reported_bytes = document.findings.size() > 0 && !file.had_byte_order_mark;
    const bool has_properties =
        templates_.is_filtered(file.path) && root_name(file.text) == "configuration";
    templates_.fill(*text, file.path,
                    has_properties ? templates::Role::Properties : templates::Role::Application);
    parser.parse(*text, document);
    if (document.root) {
      validate(document, file);
    }
    if (document.root && !has_reported_bytes) {
      check_replaced_bytes(*document.root, file, document.findings);
    }

    if (document.root && document.root->name == "workflow-app") {
      check_length(*document.root, file.saved_size + text->text().size() - file.text.size(),
                   settings_, document.findings);
    }
    if (document.findings.has_errors() && templates::has_template_statements(file.text)) {
      return template_of_other_tool(id);
    }
    return document;
  });
}

}  // namespace pwc::frontend::oozie::xml
