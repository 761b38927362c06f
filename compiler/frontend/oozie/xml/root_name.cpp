#include "compiler/frontend/oozie/xml/root_name.h"

#include <pugixml.hpp>

namespace pwc::frontend::oozie::xml {

std::string root_name(std::string_view text) {
  // After an error, pugixml keeps what it has read.
  pugi::xml_document document;
  document.load_buffer(text.data(), text.size(), pugi::parse_minimal, pugi::encoding_utf8);

  std::string_view name = document.document_element().name();
  name = name.substr(0, name.find_first_of(" \t\n>"));
  return std::string(name.substr(name.find(':') + 1));
}

}  // namespace pwc::frontend::oozie::xml
