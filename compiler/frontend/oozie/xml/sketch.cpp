#include "compiler/frontend/oozie/xml/sketch.h"

#include <algorithm>

#include <pugixml.hpp>

#include "runtime/support/text.h"

namespace pwc::frontend::oozie::xml {
namespace {

class Sketcher {
 public:
  explicit Sketcher(std::string_view text)
      : rest_(text), after_comments_(text.size() - (text.rfind("-->") + 1)) {}

  Sketch read() {
    for (add_text(take_before("<")); !rest_.empty(); add_text(take_before("<"))) {
      const char* start = rest_.data();
      read_markup();
      sketch_.markup.emplace_back(start, rest_.data());
    }

    close_from(0, rest_.data());
    return std::move(sketch_);
  }

 private:
  // An end tag is matched among this many open elements, so that stray ones take no long search.
  static constexpr std::size_t farthest_start_tag = 64;

  static constexpr std::string_view name_ends = " \t\n<>/=\"'";

  std::string_view take(std::size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view take_before(std::string_view marks) { return take(rest_.find_first_of(marks)); }

  std::string_view take_through(std::string_view mark) {
    const std::string_view taken = take(rest_.find(mark));
    take(mark.size());
    return taken;
  }

  bool skip(std::string_view mark) { return rest_.starts_with(mark) && !take(mark.size()).empty(); }

  void skip_blanks() { take(rest_.find_first_not_of(" \t\n")); }

  std::string_view take_name() {
    const std::string_view name = take_before(name_ends);
    return name.substr(name.find(':') + 1);
  }

  void add_text(std::string_view text) {
    if (!open_.empty()) {
      open_.back()->texts.push_back(text);
    }
  }

  void read_markup() {
    if (skip("<!--")) {
      // A comment that is never closed was not meant to take the rest.
      if (rest_.size() > after_comments_) {
        take_through("-->");
      }
    } else if (skip("<![CDATA[")) {
      add_text(take_through("]]>"));
    } else if (skip("<?") || skip("<!")) {
      take_through(">");
    } else if (skip("</")) {
      read_end_tag();
    } else {
      read_start_tag();
    }
  }

  void read_end_tag() {
    const std::string_view name = take_name();
    take_before("<>");
    skip(">");

    for (std::size_t back = 1; back <= std::min(open_.size(), farthest_start_tag); ++back) {
      if (open_[open_.size() - back]->name == name) {
        close_from(open_.size() - back, rest_.data());
        return;
      }
    }
  }

  void read_start_tag() {
    const std::string_view start = take(1);
    SketchedElement& element = sketch_.elements.emplace_back(
        SketchedElement{take_name(), open_.empty() ? nullptr : open_.back(), start});
    open_.push_back(&element);

    for (skip_blanks(); !rest_.empty() && !rest_.starts_with('<') && !skip(">"); skip_blanks()) {
      if (skip("/>")) {
        close_from(open_.size() - 1, rest_.data());
        return;
      }
      read_attribute(element);
    }
  }

  // A value that lacks its closing quote ends at the next tag.
  void read_attribute(SketchedElement& element) {
    const std::string_view name = take_before(name_ends);
    if (name.empty()) {
      take(1);
      return;
    }

    skip_blanks();
    if (!skip("=")) {
      return;
    }
    skip_blanks();

    for (const std::string_view ends : {"\"<", "'<"}) {
      if (const std::string_view quote = ends.substr(0, 1); skip(quote)) {
        element.attributes.emplace_back(name, take_before(ends));
        skip(quote);
        return;
      }
    }
    element.attributes.emplace_back(name, take_before(name_ends));
  }

  void close_from(std::size_t depth, const char* end) {
    for (; open_.size() > depth; open_.pop_back()) {
      open_.back()->whole = {open_.back()->whole.data(), end};
    }
  }

  std::string_view rest_;

  // No comment ends in this many bytes at the end of the text.
  std::size_t after_comments_;

  Sketch sketch_;
  std::vector<SketchedElement*> open_;
};

}  // namespace

std::string_view SketchedElement::name_above(std::size_t levels) const {
  const SketchedElement* element = this;
  for (; element != nullptr && levels > 0; --levels) {
    element = element->parent;
  }
  return element != nullptr ? element->name : std::string_view();
}

std::string_view SketchedElement::word_of(std::string_view attribute) const {
  for (const auto& [key, value] : attributes) {
    if (key == attribute) {
      const std::string_view words = support::trimmed(value);
      return words.substr(0, words.find_first_of(" \t\n/>"));
    }
  }
  return {};
}

std::string_view SketchedElement::first_text() const {
  const auto found = std::ranges::find_if(
      texts, [](std::string_view text) { return !support::trimmed(text).empty(); });
  return found == texts.end() ? std::string_view() : support::trimmed(*found);
}

Sketch sketch(std::string_view text) {
  return Sketcher(text).read();
}

std::string root_name(std::string_view text) {
  // After an error, pugixml keeps what it has read.
  pugi::xml_document document;
  document.load_buffer(text.data(), text.size(), pugi::parse_minimal, pugi::encoding_utf8);

  std::string_view name = document.document_element().name();
  name = name.substr(0, name.find_first_of(" \t\n>"));
  return std::string(name.substr(name.find(':') + 1));
}

std::vector<std::string_view> property_names(std::string_view text) {
  const Sketch sketched = sketch(text);
  std::vector<std::string_view> names;

  for (const SketchedElement& element : sketched.elements) {
    if (element.name == "name") {
      names.push_back(element.first_text());
    }
  }
  return names;
}

}  // namespace pwc::frontend::oozie::xml
