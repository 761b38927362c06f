#include "compiler/frontend/oozie/xml/skim.h"

#include <pugixml.hpp>

#include "runtime/support/text.h"

namespace pwc::frontend::oozie::xml {

std::string root_name(std::string_view text) {
  // After an error, pugixml keeps what it has read.
  pugi::xml_document document;
  document.load_buffer(text.data(), text.size(), pugi::parse_minimal, pugi::encoding_utf8);

  std::string_view name = document.document_element().name();
  name = name.substr(0, name.find_first_of(" \t\n>"));
  return std::string(name.substr(name.find(':') + 1));
}

std::vector<std::string_view> property_names(std::string_view text) {
  std::vector<std::string_view> names;

  while (!text.empty()) {
    support::take_until(text, "<");
    if (text.starts_with("!--")) {
      support::take_until(text, "-->");
    } else if (text.starts_with("name>")) {
      support::take_until(text, ">");
      names.push_back(support::trimmed(text.substr(0, text.find('<'))));
    }
  }
  return names;
}

}  // namespace pwc::frontend::oozie::xml
