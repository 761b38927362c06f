#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/frontend/oozie/xml/element.h"

struct XML_ParserStruct;

namespace pwc::frontend::oozie::xml {

class Parser {
 public:
  using Namespaces = std::set<std::string, std::less<>>;

  Parser();

  // The root element. Nothing, and a finding, when the text is not well formed. As in Oozie, a
  // DOCTYPE is refused too, so no entity is ever read. The elements point into `namespaces`.
  std::optional<Element> parse(std::string_view text, source::FileId file, Namespaces& namespaces,
                               diagnostics::Diagnostics& out);

 private:
  std::unique_ptr<XML_ParserStruct, void (*)(XML_ParserStruct*)> expat_;
};

}  // namespace pwc::frontend::oozie::xml
