#include "compiler/frontend/oozie/written_texts.h"

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "compiler/frontend/oozie/xml/sketch.h"
#include "runtime/support/properties.h"

namespace pwc::frontend::oozie {
namespace {

using NameKind = ir::Name::Kind;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

// A part is an attribute's name, or empty for the element's own text.
el::Phase phase_in_coordinator(const xml::SketchedElement& element, std::string_view part) {
  if (part == "frequency") {
    return el::Phase::Frequency;
  }
  if (part == "initial-instance") {
    return el::Phase::InitialInstance;
  }
  if (element.name == "timeout") {
    return el::Phase::Timeout;
  }
  if (element.name == "instance") {
    return el::Phase::Instance;
  }
  if (is_one_of(element.name, {"start-instance", "end-instance"})) {
    return el::Phase::RangeEnd;
  }
  if (element.name_above(2) == "configuration") {
    return el::Phase::Configuration;
  }
  return element.name_above(1) == "info" ? el::Phase::Sla : el::Phase::Setting;
}

std::optional<el::Phase> phase_of(std::string_view root, const xml::SketchedElement& element,
                                  std::string_view part) {
  if (root == "configuration" || element.name_above(2) == "parameters") {
    return std::nullopt;
  }
  if (root == "bundle-app") {
    return el::Phase::Bundle;
  }
  if (element.parent == nullptr && part == "name") {
    return el::Phase::Name;
  }
  return root == "workflow-app" ? el::Phase::Workflow : phase_in_coordinator(element, part);
}

void name_attribute(const xml::SketchedElement& element, std::string_view attribute,
                    WrittenText& written) {
  const std::string_view parent = element.name_above(1);
  const bool is_event = is_one_of(parent, {"input-events", "output-events"});

  if (attribute == "dataset") {
    // In `<input-logic>`, the attribute names a `<data-in>`.
    written.kind = is_event ? NameKind::Dataset : NameKind::Input;
  } else if (attribute == "to" || (attribute == "start" && element.name == "path")) {
    written.kind = NameKind::Node;
  } else if (attribute == "name") {
    if (element.name == "dataset") {
      written.kind = NameKind::Dataset;
    } else if (is_event) {
      written.kind = element.name == "data-in" ? NameKind::Input : NameKind::Output;
    } else if (parent == "workflow-app") {
      written.kind = NameKind::Node;
    }
    written.definition = element.whole;
  }
}

void name_content(std::string_view root, const xml::SketchedElement& element,
                  WrittenText& written) {
  written.is_uri_template = element.name == "uri-template";

  if (element.name == "include") {
    written.kind = NameKind::Include;
  } else if (is_one_of(element.name, {"app-path", "script", "exec", "file", "job-xml", "jar"})) {
    written.kind = NameKind::Path;
  } else if (element.name == "name" && element.name_above(1) == "property") {
    written.is_for_own_file = !written.phase;

    // The other properties of a workflow are Hadoop's settings, which no expression can read.
    if (written.is_for_own_file || root != "workflow-app" ||
        element.name_above(3) == "sub-workflow") {
      written.kind = NameKind::Property;
      written.definition = element.parent->whole;
    }
  }
}

void add_maven_properties(const xml::Sketch& pom, WrittenTexts& found) {
  for (const xml::SketchedElement& element : pom.elements) {
    if (element.name_above(1) == "properties") {
      found.texts.push_back(
          {.text = element.name, .kind = NameKind::Property, .definition = element.whole});
    }
  }
}

WrittenTexts texts_of_xml(std::string_view text) {
  xml::Sketch sketch = xml::sketch(text);
  WrittenTexts found{.verbatim = std::move(sketch.markup)};

  const std::string_view root = sketch.elements.empty() ? "" : sketch.elements.front().name;
  if (root == "project") {
    add_maven_properties(sketch, found);
  }
  if (!root.ends_with("-app") && !is_one_of(root, {"datasets", "configuration"})) {
    return found;
  }

  for (const xml::SketchedElement& element : sketch.elements) {
    if (is_one_of(element.name_above(1), {"input-events", "output-events"})) {
      found.events.push_back(element.whole);
    }

    for (const auto& [name, value] : element.attributes) {
      found.texts.push_back({value, phase_of(root, element, name)});
      name_attribute(element, name, found.texts.back());
    }
    for (const std::string_view content : element.texts) {
      found.texts.push_back({content, phase_of(root, element, "")});
      name_content(root, element, found.texts.back());
    }
  }
  return found;
}

WrittenTexts texts_of_properties(std::string_view text) {
  WrittenTexts found;
  support::PropertiesReader reader(text);

  while (const std::optional<support::PropertiesReader::Entry> entry = reader.next()) {
    const auto& [key, value] = *entry;
    const std::string_view whole(key.written.data(), value.written.data() + value.written.size());

    found.texts.push_back({.text = key.written,
                           .kind = NameKind::Property,
                           .definition = whole,
                           .is_for_own_file = true});
    found.texts.push_back({value.written});
    found.verbatim.push_back(whole);
  }
  return found;
}

}  // namespace

WrittenTexts written_texts_of(const source::File& file) {
  return file.path.extension() == ".xml" ? texts_of_xml(file.text) : texts_of_properties(file.text);
}

}  // namespace pwc::frontend::oozie
