#include "compiler/frontend/oozie/submission/name_node.h"

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/frontend/oozie/submission/application_kind.h"
#include "compiler/ir/without_holes.h"
#include "runtime/support/uri.h"

namespace pwc::frontend::oozie {
namespace {

constexpr auto name_node_properties =
    std::to_array<std::string_view>({"nameNode", "name_node", "namenode", "NameNode", "NAME_NODE",
                                     "NAMENODE", "fs.defaultFS", "fs.default.name"});

// An application may lie in an object store or on a disk while the cluster's default is elsewhere.
constexpr auto cluster_schemes =
    std::to_array<std::string_view>({"hdfs", "viewfs", "maprfs", "webhdfs", "swebhdfs", "ofs"});

bool has_placeholder(const ir::Text& text) {
  return text.literals().find("${") != std::string::npos;
}

// The result is empty when the property has no value, or one that is not complete.
ir::Text complete_value(const Configuration& configuration, std::string_view name) {
  const Setting* setting = configuration.find(name);
  const bool is_complete =
      setting != nullptr && setting->is_known && !has_placeholder(setting->value);
  return is_complete ? setting->value : ir::Text();
}

// The result is empty when the text needs more than the job's properties, such as an earlier step's
// output.
ir::Text with_properties_filled_in(std::string_view text, const Configuration& configuration) {
  ir::Text filled;

  for (Placeholder next = find_placeholder(text); next.is_found(); next = find_placeholder(text)) {
    const ir::Text value = complete_value(configuration, next.name);
    if (value == ir::Text()) {
      return {};
    }
    filled.append_literal(text.substr(0, next.begin)).append(value);
    text.remove_prefix(next.end);
  }

  filled.append_literal(text);
  return has_placeholder(filled) ? ir::Text() : filled;
}

ir::Text as_file_system(const ir::Text& written) {
  return written.is_constant() ? support::file_system_of(written.expect_constant()) : written;
}

ir::Text name_node_in(const xml::Element& parent, const Configuration& configuration) {
  return as_file_system(with_properties_filled_in(parent["name-node"].text.value, configuration));
}

bool is_same_file_system(const ir::Text& one, const ir::Text& other) {
  if (!one.is_constant() || !other.is_constant()) {
    return one == other;
  }
  return support::normal_uri(ir::without_holes(one) + "/") ==
         support::normal_uri(ir::without_holes(other) + "/");
}

// This sums up the `<name-node>` elements of a workflow's actions.
struct ActionNameNodes {
  // The text is empty when no action names one, and when they differ.
  ir::Text agreed;

  bool differ = false;
  bool are_all_distcp = true;
};

ActionNameNodes name_nodes_of_actions(const xml::Element& workflow,
                                      const Configuration& configuration) {
  ActionNameNodes found;
  bool is_first = true;

  for (const xml::Element* action : workflow.all("action")) {
    if (action->children.empty() || action->children.front()["name-node"].text.value.empty()) {
      continue;
    }

    const xml::Element& work = action->children.front();
    const ir::Text named = name_node_in(work, configuration);
    if (std::exchange(is_first, false)) {
      found.agreed = named;
    } else if (!is_same_file_system(named, found.agreed)) {
      return {.differ = true};
    }
    found.are_all_distcp = found.are_all_distcp && work.name == "distcp";
  }
  return found;
}

ir::Text cluster_of_application(const Configuration& configuration) {
  for (const ApplicationKind* kind : {&workflow_kind, &coordinator_kind, &bundle_kind}) {
    const Setting* path = configuration.find(kind->path_property);
    const std::string_view start = path == nullptr ? "" : path->value.literal_before(0);
    const std::string origin = support::split_uri(start).origin;

    if (std::ranges::count(cluster_schemes, support::scheme_of(start)) > 0 &&
        origin.size() < start.size() && !has_placeholder(origin)) {
      return origin + "/";
    }
  }
  return {};
}

ir::Text name_node_in_properties(const Configuration& configuration, bool from_project) {
  for (const std::string_view name : name_node_properties) {
    const ir::Text value = complete_value(configuration, name);
    if (value != ir::Text() &&
        configuration.is_project_default(std::string(name)) == from_project) {
      return as_file_system(value);
    }
  }
  return {};
}

}  // namespace

ir::Text name_node_property_of(const Configuration& configuration) {
  return name_node_in_properties(configuration, false);
}

ir::Text name_node_of(const Configuration& configuration, const xml::Element* workflow) {
  std::vector<ir::Text> choices{name_node_property_of(configuration)};
  const ir::Text cluster = as_file_system(cluster_of_application(configuration));

  if (workflow != nullptr) {
    choices.push_back(name_node_in((*workflow)["global"], configuration));

    // A `distcp` often names the far end of its copy.
    const ActionNameNodes actions = name_nodes_of_actions(*workflow, configuration);
    if (!actions.are_all_distcp || cluster == ir::Text()) {
      choices.push_back(actions.agreed);
    }
  }
  choices.push_back(cluster);
  choices.push_back(name_node_in_properties(configuration, true));

  std::erase(choices, ir::Text());
  return choices.empty() ? ir::Text() : choices.front();
}

bool actions_differ_in_name_node(const xml::Element& workflow, const Configuration& configuration) {
  return name_nodes_of_actions(workflow, configuration).differ;
}

}  // namespace pwc::frontend::oozie
