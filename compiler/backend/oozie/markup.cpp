#include "compiler/backend/oozie/markup.h"

#include <algorithm>
#include <sstream>
#include <utility>

#include <absl/strings/str_replace.h>
#include <pugixml.hpp>

#include "compiler/backend/common/context.h"
#include "runtime/support/utf8.h"

namespace pwc::backend::oozie {
namespace {

// XML has no way to write most control characters, and reads a carriage return as a line feed.
bool is_xml_text(std::string_view text) {
  while (!text.empty()) {
    const std::int32_t code = support::take_character(text).code.value_or(0);
    if ((code < ' ' && code != '\t' && code != '\n') || code == 0xfffe || code == 0xffff) {
      return false;
    }
  }
  return true;
}

// Nothing in the text may end the comment, or be an expression or a directive to pwc.
std::string comment_text(std::string_view text) {
  std::string line = absl::StrReplaceAll(
      on_one_line(text), {{"--", "- - "}, {"${", "$ {"}, {"#{", "# {"}, {"pwc:", "pwc :"}});
  if (!is_xml_text(line)) {
    std::ranges::replace_if(
        line, [](unsigned char byte) { return byte >= 0x80; }, '?');
  }
  return " " + absl::StrReplaceAll(line, {{"--", "- - "}}) + " ";
}

// Oozie looks for an SLA by this prefix, and wants it declared at the root.
void append_element(pugi::xml_node to, const Markup& element, std::string prefix) {
  const bool is_sla = element.space.starts_with("uri:oozie:sla:");
  prefix = is_sla ? "sla:" : prefix;
  pugi::xml_node node = to.append_child((prefix + element.name).c_str());

  if (is_sla) {
    pugi::xml_node root = node.root().last_child();
    const std::string declared = root.attribute("xmlns:sla").value();
    if (declared != element.space) {
      (declared.empty() ? root : node).append_attribute("xmlns:sla") = element.space.c_str();
    }
  } else if (!element.space.empty()) {
    node.append_attribute("xmlns") = element.space.c_str();
  }

  for (const auto& [name, value] : element.attributes) {
    node.append_attribute(name.c_str()) = value.c_str();
  }
  if (!element.text.empty()) {
    node.text() = element.text.c_str();
  }
  for (const Markup& child : element.children) {
    append_element(node, child, prefix);
  }
}

}  // namespace

Markup parent(std::string name, std::vector<Markup> children, Attributes attributes) {
  return {std::move(name), "", std::move(attributes), std::move(children)};
}

Markup property(std::string name, std::string value) {
  return parent("property", {{"name", std::move(name)}, {"value", std::move(value)}});
}

void add_list(Markup& to, std::string name, std::vector<Markup> children) {
  if (!children.empty()) {
    to.children.push_back(parent(std::move(name), std::move(children)));
  }
}

// The versions of the expression language disagree on what a backslash escapes, but not inside a
// string.
std::string literal(std::string_view text) {
  return absl::StrReplaceAll(std::string(text),
                             {{"${", "${'$'}{"}, {"#{", "${'#'}{"}, {"\\", "${'\\\\'}"}});
}

bool is_writable(const Markup& element) {
  const auto is_sound = [](const Attributes::value_type& attribute) {
    const bool has_prefix = attribute.first.find(':') != std::string::npos;
    return is_xml_text(attribute.second) && (!has_prefix || attribute.first.starts_with("xml:"));
  };
  return is_xml_text(element.text) && std::ranges::all_of(element.attributes, is_sound) &&
         std::ranges::all_of(element.children, is_writable);
}

std::string to_xml(const Markup& root, std::string_view heading) {
  pugi::xml_document document;
  document.append_child(pugi::node_comment).set_value(comment_text(heading).c_str());
  append_element(document.root(), root, "");

  std::ostringstream out;
  document.save(out, "  ", pugi::format_indent | pugi::format_no_declaration, pugi::encoding_utf8);
  return out.str();
}

}  // namespace pwc::backend::oozie
