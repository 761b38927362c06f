#include "compiler/frontend/oozie/xml/omissions.h"

#include <set>
#include <string>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

namespace pwc::frontend::oozie::xml {
namespace {

void add_targets(const Element& element, std::set<std::string>& targets) {
  if (element.has_attribute("to")) {
    targets.insert(element.attribute("to").value);
  }
  for (const Element& child : element.children) {
    add_targets(child, targets);
  }
}

}  // namespace

bool can_do_without(const CheckedElement& checked, const Element& child) {
  const std::string_view family = checked.dialect.schema->family;
  return family != "coordinator" && family != "bundle" && checked.element.name != "sub-workflow" &&
         child.children.empty() && child.attributes.empty();
}

bool can_lack(const CheckedElement& checked, const Slot& slot) {
  const std::string_view parent = checked.element.name;
  const std::string_view child = slot.names.front();
  const std::string_view family = checked.dialect.schema->family;

  if (parent == "configuration" || parent == "parameters") {
    return true;
  }
  if (family == "coordinator" || family == "bundle") {
    return false;
  }

  // The other checks of such an action would take the part for an empty one, and report that.
  if (child == "jar" || child == "command") {
    return false;
  }

  // The element of an action that has a namespace of its own is checked as a root.
  const bool is_of_work = checked.parent == "action"
                              ? parent != "sub-workflow"
                              : checked.parent.empty() && family.ends_with("-action");
  return is_of_work || parent == "kill" || child == "start" || child == "end" || child == "ok" ||
         child == "error" || child == "default" || child == "value";
}

bool is_node_name(const CheckedElement& checked, std::string_view attribute) {
  return checked.parent == "workflow-app" && attribute == "name";
}

bool can_be_guessed(const CheckedElement& checked, std::string_view attribute) {
  return checked.dialect.schema->family == "workflow" &&
         (attribute == "to" || attribute == "start" || is_node_name(checked, attribute));
}

void supply_start(Element& workflow) {
  const source::Location place = workflow.location;
  workflow.children.insert(
      workflow.children.begin(),
      {.name = "start", .space = workflow.space, .location = place, .extent = place});
}

bool supply_end(Element& workflow) {
  std::set<std::string> names;
  add_targets(workflow, names);
  for (const Element& node : workflow.children) {
    names.erase(node.attribute("name").value);
  }

  if (names.size() > 1) {
    std::erase_if(names, [](const std::string& name) {
      return !absl::StrContains(absl::AsciiStrToLower(name), "end");
    });
  }
  if (names.size() != 1) {
    return false;
  }

  const source::Location place = workflow.end_tag;
  workflow.children.push_back({.name = "end",
                               .space = workflow.space,
                               .location = place,
                               .extent = place,
                               .attributes = {{"name", {*names.begin(), place}}}});
  return true;
}

}  // namespace pwc::frontend::oozie::xml
