#include "compiler/frontend/oozie/workflow/sub_workflow.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include <fmt/core.h>

#include "compiler/frontend/oozie/el/deferred.h"
#include "compiler/frontend/oozie/submission/name_node.h"
#include "runtime/el/calls.h"

namespace pwc::frontend::oozie::workflow {
namespace {

// Without `<propagate-configuration/>`, Oozie still passes on the user, the group and its own
// properties, such as `oozie.libpath`.
Configuration inherited_by(const Step& call, const Configuration& parent) {
  if (call.work->find("propagate-configuration") != nullptr) {
    return parent;
  }

  Configuration child;
  for (const auto& [name, setting] : parent.settings()) {
    if (name.starts_with("oozie.") || name == "user.name" || name == "group.name") {
      child.set(name, setting);
    }
  }
  return child;
}

// Only `wf:conf` can read these, so they are left out where it does not.
void add_ancestry(const Caller& caller, const xml::Element& callee, Configuration& child) {
  const std::array<std::pair<const char*, ir::Text>, 3> ancestry{
      {{"oozie.wf.parent.id", caller.identity.id},
       {"oozie.wf.superparent.id", caller.run_id},
       {"oozie.action.subworkflow.depth", std::to_string(caller.depth + 1)}}};

  for (const auto& [name, value] : ancestry) {
    if (mentions(callee, name)) {
      child.set(name, {value});
    }
  }
}

void set_own_properties(const Step& call, Configuration& child) {
  for (const Part& part : call.parts) {
    if (part.path.starts_with(configuration_prefix)) {
      const std::string name = part.path.substr(configuration_prefix.size());
      child.set(name, part.evaluated.as_setting());
    }
  }
}

ir::Text passed_by_name(const std::string& name, const ir::Text& text,
                        std::vector<plan::Property>& arguments, ir::Program& program) {
  ir::Texts& texts = program.texts();
  const std::vector<ir::Text::Hole>& holes = text.holes();
  ir::Text value(std::string(text.literal_before(0)));

  for (std::size_t index = 0; index < holes.size(); ++index) {
    ir::Text hole = ir::Text().append_hole(holes[index].piece);
    if (el::reads_workflow_facts(program, holes[index].piece)) {
      const std::string key = holes.size() == 1 ? name : fmt::format("{}#{}", name, index + 1);
      arguments.push_back({texts.intern(key), texts.store(hole)});
      hole = texts.call(pwc::el::Function::Argument, {key});
    }
    value.append(hole).append_literal(text.literal_before(index + 1));
  }
  return value;
}

}  // namespace

ir::Text name_node_for(const Step& call, const Caller& caller) {
  Configuration own;
  set_own_properties(call, own);

  ir::Text named = name_node_of(own, nullptr);
  return named != ir::Text() ? named : caller.identity.file_system;
}

Configuration properties_for(const Step& call, const Caller& caller, const xml::Element* callee) {
  Configuration child = inherited_by(call, caller.configuration);
  set_own_properties(call, child);

  if (callee != nullptr) {
    add_ancestry(caller, *callee, child);
  }
  return child;
}

std::vector<plan::Property> take_arguments(Configuration& child, ir::Text& name_node,
                                           ir::Program& program) {
  std::vector<plan::Property> arguments;

  for (const auto& [name, setting] : child.settings()) {
    if (!setting.value.is_constant()) {
      child.set(name, {passed_by_name(name, setting.value, arguments, program), setting.location,
                       setting.is_known, setting.written});
    }
  }

  name_node = passed_by_name("name node", name_node, arguments, program);
  return arguments;
}

bool mentions(const xml::Element& element, std::string_view words) {
  const auto is_in = [&](const xml::Text& text) {
    return text.value.find(words) != std::string::npos;
  };

  return is_in(element.text) ||
         std::ranges::any_of(element.attributes, is_in, &xml::Attribute::text) ||
         std::ranges::any_of(element.children,
                             [&](const xml::Element& child) { return mentions(child, words); });
}

}  // namespace pwc::frontend::oozie::workflow
