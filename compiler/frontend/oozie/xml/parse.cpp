#include "compiler/frontend/oozie/xml/parse.h"

#include <string>

#include <pugixml.hpp>

#include "compiler/frontend/oozie/xml/well_formed.h"

namespace pwc::frontend::oozie::xml {
namespace {

constexpr std::string_view instance_namespace = "http://www.w3.org/2001/XMLSchema-instance";

std::string_view local_name(std::string_view name) {
  return name.substr(name.find(':') + 1);
}

std::string_view namespace_of(std::string_view name, pugi::xml_node node) {
  const std::size_t colon = name.find(':');
  const std::string declaration =
      colon == std::string_view::npos ? "xmlns" : "xmlns:" + std::string(name.substr(0, colon));

  for (; !node.empty(); node = node.parent()) {
    if (const pugi::xml_attribute found = node.attribute(declaration.c_str())) {
      return found.value();
    }
  }
  return "";
}

// pugixml parses a copy of the text in place, so the address of a string gives its offset.
class TreeBuilder {
 public:
  TreeBuilder(std::string_view text, source::FileId file)
      : text_(text), buffer_(text), file_(file) {}

  Element build() {
    pugi::xml_document document;
    document.load_buffer_inplace(buffer_.data(), buffer_.size(),
                                 pugi::parse_default | pugi::parse_ws_pcdata, pugi::encoding_utf8);
    return convert(document.document_element());
  }

 private:
  Element convert(pugi::xml_node node) const {
    const std::string_view name = node.name();
    const std::size_t start = offset_of(node.name());

    Element element{std::string(local_name(name)), std::string(namespace_of(name, node)),
                    span(start, start + name.size())};
    element.attributes = attributes_of(node);
    element.text = text_of(node).value_or(Text{"", element.span});

    for (const pugi::xml_node child : node.children()) {
      if (child.type() == pugi::node_element) {
        element.children.push_back(convert(child));
      }
    }
    return element;
  }

  std::vector<Attribute> attributes_of(pugi::xml_node node) const {
    std::vector<Attribute> attributes;

    for (const pugi::xml_attribute attribute : node.attributes()) {
      const std::string_view name = attribute.name();
      const bool is_prefixed = name != local_name(name);
      if (name == "xmlns" || name.starts_with("xmlns:") ||
          (is_prefixed && namespace_of(name, node) == instance_namespace)) {
        continue;
      }

      const std::size_t quote = text_.find_first_of("'\"", offset_of(attribute.name()));
      const source::Span place = trimmed_span(quote + 1, text_.find(text_[quote], quote + 1));
      attributes.push_back({std::string(name), {std::string(trimmed(attribute.value())), place}});
    }
    return attributes;
  }

  std::optional<Text> text_of(pugi::xml_node node) const {
    std::string value;
    std::optional<std::size_t> begin;
    std::size_t end = 0;

    for (const pugi::xml_node child : node.children()) {
      const bool is_cdata = child.type() == pugi::node_cdata;
      if (!is_cdata && child.type() != pugi::node_pcdata) {
        continue;
      }

      value += child.value();
      if (!trimmed(child.value()).empty()) {
        begin = begin.value_or(offset_of(child.value()));
        end = text_.find(is_cdata ? "]]>" : "<", offset_of(child.value()));
      }
    }

    if (!begin) {
      return std::nullopt;
    }
    return Text{std::string(trimmed(value)), trimmed_span(*begin, end)};
  }

  std::size_t offset_of(const char* string) const { return string - buffer_.data(); }

  source::Span span(std::size_t begin, std::size_t end) const {
    return {file_, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
  }

  source::Span trimmed_span(std::size_t begin, std::size_t end) const {
    const std::string_view kept = trimmed(text_.substr(begin, end - begin));
    const std::size_t first = kept.data() - text_.data();
    return span(first, first + kept.size());
  }

  std::string_view text_;
  std::string buffer_;
  source::FileId file_;
};

}  // namespace

std::optional<Element> parse(std::string_view text, source::FileId file,
                             diagnostics::Diagnostics& out) {
  if (!check_well_formed(text, file, out)) {
    return std::nullopt;
  }
  return TreeBuilder(text, file).build();
}

std::string root_name(std::string_view text) {
  // After an error, pugixml keeps what it has read.
  pugi::xml_document document;
  document.load_buffer(text.data(), text.size(), pugi::parse_minimal, pugi::encoding_utf8);

  const std::string_view name = document.document_element().name();
  return std::string(local_name(name.substr(0, name.find_first_of(" \t\n>"))));
}

}  // namespace pwc::frontend::oozie::xml
