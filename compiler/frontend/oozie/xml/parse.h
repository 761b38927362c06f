#pragma once

#include <memory>

#include "compiler/frontend/oozie/xml/document.h"

struct XML_ParserStruct;

namespace pwc::frontend::oozie::xml {

class Parser {
 public:
  Parser();

  // The document gets a finding for each mistake, and a root if all of them could be mended in the
  // text. As in Oozie, a DOCTYPE is refused, so no entity is ever read.
  void parse(templates::FilledText& text, Document& document);

 private:
  std::unique_ptr<XML_ParserStruct, void (*)(XML_ParserStruct*)> expat_;
};

}  // namespace pwc::frontend::oozie::xml
