#include "compiler/frontend/oozie/submission/name_node.h"

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/plan/uri.h"

namespace pwc::frontend::oozie {
namespace {

constexpr auto name_node_properties =
    std::to_array<std::string_view>({"nameNode", "name_node", "namenode", "NameNode", "NAME_NODE",
                                     "NAMENODE", "fs.defaultFS", "fs.default.name"});

constexpr auto application_properties = std::to_array<std::string_view>(
    {"oozie.wf.application.path", "oozie.coord.application.path", "oozie.bundle.application.path"});

// An application may lie in an object store or on a disk while the cluster's default is elsewhere.
constexpr auto cluster_schemes =
    std::to_array<std::string_view>({"hdfs", "viewfs", "maprfs", "webhdfs", "swebhdfs", "ofs"});

bool has_placeholder(const ir::Text& text) {
  return text.literal().find("${") != std::string::npos;
}

// Empty when it has no value, or one that is not complete.
ir::Text complete_value(const Configuration& configuration, std::string_view name) {
  const Setting* setting = configuration.find(name);
  const bool is_complete =
      setting != nullptr && setting->is_known && !has_placeholder(setting->value);
  return is_complete ? setting->value : ir::Text();
}

// Empty when the text needs more than the job's properties, such as an earlier step's output.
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

ir::Text name_node_in(const xml::Element& workflow, const Configuration& configuration) {
  std::vector<const xml::Element*> places{&workflow["global"]};
  for (const xml::Element* action : workflow.all("action")) {
    if (!action->children.empty()) {
      places.push_back(&action->children.front());
    }
  }

  for (const xml::Element* place : places) {
    ir::Text value = with_properties_filled_in((*place)["name-node"].text.value, configuration);
    if (value != ir::Text()) {
      return value;
    }
  }
  return {};
}

ir::Text cluster_of_application(const Configuration& configuration) {
  for (const std::string_view name : application_properties) {
    const Setting* path = configuration.find(name);
    const std::string_view start = path == nullptr ? "" : path->value.literal_before(0);
    const std::string origin = plan::split_uri(start).origin;

    if (std::ranges::count(cluster_schemes, plan::scheme_of(start)) > 0 &&
        origin.size() < start.size() && !has_placeholder(origin)) {
      return origin + "/";
    }
  }
  return {};
}

ir::Text name_node_as_written(const Configuration& configuration, const xml::Element* workflow) {
  for (const std::string_view name : name_node_properties) {
    if (ir::Text value = complete_value(configuration, name); value != ir::Text()) {
      return value;
    }
  }

  ir::Text value = workflow == nullptr ? ir::Text() : name_node_in(*workflow, configuration);
  return value != ir::Text() ? value : cluster_of_application(configuration);
}

}  // namespace

ir::Text name_node_of(const Configuration& configuration, const xml::Element* workflow) {
  ir::Text written = name_node_as_written(configuration, workflow);
  return written.is_constant() ? plan::file_system_of(written.literal()) : written;
}

}  // namespace pwc::frontend::oozie
