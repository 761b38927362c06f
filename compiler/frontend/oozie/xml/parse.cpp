#include "compiler/frontend/oozie/xml/parse.h"

#include <algorithm>
#include <iterator>
#include <new>
#include <utility>
#include <vector>

#include <expat.h>
#include <fmt/core.h>

#include "compiler/diagnostics/rules.h"
#include "compiler/frontend/oozie/xml/malformed.h"
#include "runtime/support/text.h"

namespace pwc::frontend::oozie::xml {
namespace {

// This bounds every recursion over the tree.
constexpr std::size_t max_depth = 100;
constexpr std::size_t max_elements = 500'000;

// After each mistake that is mended, the text is parsed again.
constexpr std::size_t max_rounds = 100;
constexpr std::size_t max_bytes_parsed = std::size_t{64} << 20;

// Expat puts this between a namespace and a name.
constexpr char namespace_end = '\n';
constexpr std::string_view instance_prefix = "http://www.w3.org/2001/XMLSchema-instance\n";

bool ends_name(char byte) {
  return static_cast<unsigned char>(byte) <= ' ' || byte == '/' || byte == '>';
}

class TreeBuilder {
 public:
  TreeBuilder(XML_Parser expat, const templates::FilledText& filled, Document& document)
      : expat_(expat), filled_(filled), text_(filled.text()), document_(document) {}

  // There is no result once the document has a root, or a finding that ends the reading.
  std::optional<Stop> build() {
    XML_ParserReset(expat_, "UTF-8");
    XML_SetUserData(expat_, this);
    XML_SetElementHandler(expat_, handler<&TreeBuilder::start>, handler<&TreeBuilder::end>);
    XML_SetCharacterDataHandler(expat_, handler<&TreeBuilder::add_text>);
    XML_SetStartDoctypeDeclHandler(expat_, handler<&TreeBuilder::refuse_doctype>);

    if (XML_Parse(expat_, text_.data(), static_cast<int>(text_.size()), XML_TRUE) ==
        XML_STATUS_OK) {
      document_.root = std::move(elements_.front());
      return std::nullopt;
    }

    const auto offset = static_cast<std::size_t>(
        std::clamp<XML_Index>(XML_GetCurrentByteIndex(expat_), 0, std::ssize(text_)));
    if (broken_rule_ != nullptr) {
      document_.findings.report(*broken_rule_, filled_.locate(offset, offset), reason_);
      return std::nullopt;
    }
    return Stop{XML_GetErrorCode(expat_), offset, std::move(open_names_)};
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
    open_names_.push_back(written);

    Element& element = elements_.emplace_back();
    element.name = name.substr(split + 1);
    element.space = split == name.npos ? "" : kept_namespace(name.substr(0, split));
    element.location = location_of(written);
    element.extent = location_of(event());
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
      text.location = {place.file, text.value.empty() ? place.begin : text.location.begin,
                       place.end};
      text.value += piece;
    } else if (!text.value.empty()) {
      text.value += piece;
    }
  }

  void end(const char* /*name*/) {
    const auto element = elements_.begin() + static_cast<std::ptrdiff_t>(open_.back());
    open_.pop_back();
    open_names_.pop_back();

    if (const std::string_view tag = event(); tag.starts_with("</")) {
      element->end_tag = location_of(tag);
      element->extent.end = element->end_tag.end;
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

  std::string_view kept_namespace(std::string_view uri) {
    const auto known = document_.namespaces.find(uri);
    return known != document_.namespaces.end() ? *known : *document_.namespaces.emplace(uri).first;
  }

  // The result is the source text of what Expat is reporting.
  std::string_view event() const {
    return text_.substr(XML_GetCurrentByteIndex(expat_), XML_GetCurrentByteCount(expat_));
  }

  source::Location location_of(std::string_view part) const {
    const auto begin = static_cast<std::size_t>(part.data() - text_.data());
    return filled_.locate(begin, begin + part.size());
  }

  XML_Parser expat_;
  const templates::FilledText& filled_;
  std::string_view text_;
  Document& document_;

  // Each open element is followed by its children so far.
  std::vector<Element> elements_;
  std::vector<std::size_t> open_;
  std::vector<std::string_view> open_names_;
  std::size_t count_ = 0;

  // These say why the parser was stopped, if it was.
  const diagnostics::Rule* broken_rule_ = nullptr;
  std::string reason_;
};

void report_mistake(const Mistake& mistake, const templates::FilledText& text,
                    diagnostics::Diagnostics& out) {
  diagnostics::Diagnostic& found =
      out.report(diagnostics::rules::syntax, text.locate(mistake.begin, mistake.end),
                 "malformed XML: " + mistake.message);

  if (mistake.open_tag) {
    found.note(text.locate(*mistake.open_tag, *mistake.open_tag), "this is still open");
  }
  if (!mistake.help.empty()) {
    found.help(mistake.help);
  }
  if (mistake.safety) {
    const auto& [begin, end, replacement] = *mistake.mending;
    const std::string original(text.text().substr(begin, end - begin));
    found.fixes.push_back(
        {mistake.help, {{text.locate(begin, end), original, replacement}}, *mistake.safety});
  }
}

// Wherever the token stands, it gets a spelling that is text to XML.
void replace_token(const Mistake& token, templates::FilledText& text, Document& document) {
  const std::string written = "<" + token.token + ">";
  const std::string replacement = "{{" + token.token + "}}";
  document.unfilled.push_back({written, text.locate(token.begin, token.end)});

  std::vector<templates::Replacement> replacements;
  for (std::size_t at = text.text().find(written); at != std::string_view::npos;
       at = text.text().find(written, at + 1)) {
    replacements.push_back({at, at + written.size(), replacement});
  }
  text.replace(replacements);
}

}  // namespace

Parser::Parser() : expat_(XML_ParserCreateNS("UTF-8", namespace_end), XML_ParserFree) {
  if (expat_ == nullptr) {
    throw std::bad_alloc();
  }
}

void Parser::parse(templates::FilledText& text, Document& document) {
  for (std::size_t round = 1;; ++round) {
    const std::optional<Stop> stop = TreeBuilder(expat_.get(), text, document).build();
    if (!stop) {
      return;
    }

    const Mistake mistake = explain(text.text(), *stop);
    if (!mistake.token.empty()) {
      replace_token(mistake, text, document);
    } else {
      report_mistake(mistake, text, document.findings);
      if (!mistake.mending) {
        return;
      }
      text.replace({*mistake.mending});
    }

    if (round == max_rounds || round * text.text().size() > max_bytes_parsed) {
      document.findings.report(diagnostics::rules::limit, text.locate(mistake.begin, mistake.begin),
                               "this file has too many mistakes to be read any further");
      return;
    }
  }
}

}  // namespace pwc::frontend::oozie::xml
