#include "compiler/frontend/oozie/xml/skim.h"

#include <algorithm>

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

std::string_view SkimmedTag::attribute(std::string_view key) const {
  constexpr std::string_view separators = " \t\n\"'/";

  for (std::string_view rest = attributes; !rest.empty();) {
    const std::string_view before = support::trimmed(support::take_until(rest, "="));

    if (before.substr(before.find_last_of(separators) + 1) == key) {
      rest.remove_prefix(std::min(rest.find_first_not_of(separators), rest.size()));
      return rest.substr(0, rest.find_first_of(separators));
    }
  }
  return {};
}

std::vector<SkimmedTag> skim_tags(std::string_view text) {
  // A comment that is never closed was not meant to take the rest.
  const std::size_t last_end = text.rfind("-->");
  const std::size_t after_comments = text.size() - (last_end != text.npos ? last_end : 0);
  std::vector<SkimmedTag> tags;

  for (support::take_until(text, "<"); !text.empty();) {
    if (text.starts_with("!--") && text.size() > after_comments) {
      support::take_until(text, "-->");
      support::take_until(text, "<");
      continue;
    }

    std::string_view rest = support::take_until(text, "<");
    const std::string_view head = support::take_until(rest, ">");
    const std::string_view name = head.substr(0, head.find_first_of(" \t\n"));

    tags.push_back({name.starts_with('/') ? name : name.substr(name.find(':') + 1),
                    head.substr(name.size()), support::trimmed(rest)});
  }
  return tags;
}

std::vector<std::string_view> property_names(std::string_view text) {
  std::vector<std::string_view> names;

  for (const SkimmedTag& tag : skim_tags(text)) {
    if (tag.name == "name") {
      names.push_back(tag.text);
    }
  }
  return names;
}

}  // namespace pwc::frontend::oozie::xml
