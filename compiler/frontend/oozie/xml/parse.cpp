#include "compiler/frontend/oozie/xml/parse.h"

#include <algorithm>
#include <iterator>
#include <new>
#include <utility>
#include <vector>

#include <expat.h>
#include <fmt/core.h>

#include "compiler/diagnostics/rules.h"
#include "runtime/support/text.h"

namespace pwc::frontend::oozie::xml {
namespace {

// This bounds every recursion over the tree.
constexpr std::size_t max_depth = 100;
constexpr std::size_t max_elements = 500'000;

// Expat puts this between a namespace and a name.
constexpr char namespace_end = '\n';
constexpr std::string_view instance_prefix = "http://www.w3.org/2001/XMLSchema-instance\n";

bool ends_name(char byte) {
  return static_cast<unsigned char>(byte) <= ' ' || byte == '/' || byte == '>';
}

class TreeBuilder {
 public:
  TreeBuilder(XML_Parser expat, std::string_view text, source::FileId file,
              Parser::Namespaces& namespaces)
      : expat_(expat), text_(text), file_(file), namespaces_(namespaces) {}

  std::optional<Element> build(diagnostics::Diagnostics& out) {
    XML_ParserReset(expat_, "UTF-8");
    XML_SetUserData(expat_, this);
    XML_SetElementHandler(expat_, handler<&TreeBuilder::start>, handler<&TreeBuilder::end>);
    XML_SetCharacterDataHandler(expat_, handler<&TreeBuilder::add_text>);
    XML_SetStartDoctypeDeclHandler(expat_, handler<&TreeBuilder::refuse_doctype>);

    if (XML_Parse(expat_, text_.data(), static_cast<int>(text_.size()), XML_TRUE) !=
        XML_STATUS_OK) {
      report_fault(out);
      return std::nullopt;
    }
    return std::move(elements_.front());
  }

 private:
  template <auto Method, class... Arguments>
  static void handler(void* builder, Arguments... arguments) {
    (static_cast<TreeBuilder*>(builder)->*Method)(arguments...);
  }

  void start(const char* expanded_name, const char** attributes) {
    const std::string_view name = expanded_name;
    const std::size_t split = name.rfind(namespace_end);

    const std::string_view tag = event().substr(1);
    const std::string_view written =
        tag.substr(0, std::ranges::find_if(tag, ends_name) - tag.begin());

    open_.push_back(elements_.size());
    Element& element = elements_.emplace_back();
    element.name = name.substr(split + 1);
    element.space = split == name.npos ? "" : kept_namespace(name.substr(0, split));
    element.location = location_of(written);
    element.text.location = element.location;
    add_attributes(tag.substr(written.size()), attributes, element);

    if (open_.size() > max_depth) {
      stop(diagnostics::rules::limit, fmt::format("elements nest more than {} deep", max_depth));
    } else if (++count_ > max_elements) {
      stop(diagnostics::rules::limit,
           fmt::format("this file has more than {} elements", max_elements));
    }
  }

  // Expat gives the attributes in order, but without their places and without those that declare
  // namespaces.
  void add_attributes(std::string_view rest, const char** attributes, Element& element) const {
    while (*attributes != nullptr) {
      const std::size_t sign = rest.find('=');
      const std::size_t open = rest.find_first_of("'\"", sign);
      const std::size_t close = rest.find(rest[open], open + 1);

      const std::string_view name = support::trimmed(rest.substr(0, sign));
      const source::Location place =
          location_of(support::trimmed(rest.substr(open + 1, close - open - 1)));
      rest.remove_prefix(close + 1);
      if (name == "xmlns" || name.starts_with("xmlns:")) {
        continue;
      }

      if (!std::string_view(attributes[0]).starts_with(instance_prefix)) {
        element.attributes.push_back(
            {std::string(name), {std::string(support::trimmed(attributes[1])), place}});
      }
      attributes += 2;
    }
  }

  // A text comes in pieces: each line, reference and CDATA section is one.
  void add_text(const char* bytes, int size) {
    const std::string_view piece(bytes, size);
    Text& text = elements_[open_.back()].text;

    if (!support::trimmed(piece).empty()) {
      const source::Location place = location_of(support::trimmed(event()));
      text.location = {file_, text.value.empty() ? place.begin : text.location.begin, place.end};
      text.value += piece;
    } else if (!text.value.empty()) {
      text.value += piece;
    }
  }

  void end(const char* /*name*/) {
    const auto element = elements_.begin() + static_cast<std::ptrdiff_t>(open_.back());
    open_.pop_back();

    if (const std::string_view tag = event(); tag.starts_with("</")) {
      element->end_tag = location_of(tag);
    }

    std::string& text = element->text.value;
    if (const std::string_view kept = support::trimmed(text); kept.size() != text.size()) {
      text = std::string(kept);
    }

    element->children.assign(std::make_move_iterator(element + 1),
                             std::make_move_iterator(elements_.end()));
    elements_.erase(element + 1, elements_.end());
  }

  void refuse_doctype(const char* /*name*/, const char* /*system_id*/, const char* /*public_id*/,
                      int /*has_subset*/) {
    stop(diagnostics::rules::syntax, "Oozie does not accept a DOCTYPE");
  }

  void stop(const diagnostics::Rule& rule, std::string reason) {
    broken_rule_ = &rule;
    reason_ = std::move(reason);
    XML_StopParser(expat_, XML_FALSE);
  }

  void report_fault(diagnostics::Diagnostics& out) const {
    const XML_Index index =
        std::clamp<XML_Index>(XML_GetCurrentByteIndex(expat_), 0, std::ssize(text_));
    const source::Location place = location_of(text_.substr(index, 0));
    if (broken_rule_ != nullptr) {
      out.report(*broken_rule_, place, reason_);
      return;
    }

    const XML_Error error = XML_GetErrorCode(expat_);
    const bool is_cut_short = error == XML_ERROR_NO_ELEMENTS && !open_.empty();
    diagnostics::Diagnostic& found =
        out.report(diagnostics::rules::syntax, place,
                   fmt::format("malformed XML: {}",
                               is_cut_short ? "the file ends too soon" : XML_ErrorString(error)));

    if (is_cut_short || error == XML_ERROR_TAG_MISMATCH) {
      const std::uint32_t bracket = elements_[open_.back()].location.begin - 1;
      found.note({file_, bracket, bracket}, "this element is still open");
    } else if (error == XML_ERROR_INVALID_TOKEN) {
      found.help("write `&` as `&amp;` and `<` as `&lt;` in text, and keep `--` out of comments");
    }
  }

  std::string_view kept_namespace(std::string_view uri) {
    const auto known = namespaces_.find(uri);
    return known != namespaces_.end() ? *known : *namespaces_.emplace(uri).first;
  }

  // The result is the source text of what Expat is reporting.
  std::string_view event() const {
    return text_.substr(XML_GetCurrentByteIndex(expat_), XML_GetCurrentByteCount(expat_));
  }

  source::Location location_of(std::string_view part) const {
    const auto begin = static_cast<std::uint32_t>(part.data() - text_.data());
    return {file_, begin, begin + static_cast<std::uint32_t>(part.size())};
  }

  XML_Parser expat_;
  std::string_view text_;
  source::FileId file_;
  Parser::Namespaces& namespaces_;

  // Each open element is followed by its children so far.
  std::vector<Element> elements_;
  std::vector<std::size_t> open_;
  std::size_t count_ = 0;

  // These say why the parser was stopped, if it was.
  const diagnostics::Rule* broken_rule_ = nullptr;
  std::string reason_;
};

}  // namespace

Parser::Parser() : expat_(XML_ParserCreateNS("UTF-8", namespace_end), XML_ParserFree) {
  if (expat_ == nullptr) {
    throw std::bad_alloc();
  }
}

std::optional<Element> Parser::parse(std::string_view text, source::FileId file,
                                     Namespaces& namespaces, diagnostics::Diagnostics& out) {
  return TreeBuilder(expat_.get(), text, file, namespaces).build(out);
}

}  // namespace pwc::frontend::oozie::xml
