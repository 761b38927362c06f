#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <absl/strings/match.h>
#include <fmt/core.h>

#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/frontend/oozie/workflow/action_types.h"
#include "compiler/frontend/oozie/workflow/changed_path.h"
#include "compiler/ir/without_holes.h"
#include "runtime/support/uri.h"

namespace pwc::frontend::oozie::workflow {
namespace {

using plan::FileOperation;

std::optional<FileOperation::Kind> kind_of_command(const xml::Element& element) {
  for (int value = 0; value <= static_cast<int>(FileOperation::Kind::SetReplication); ++value) {
    if (plan::name_of(static_cast<FileOperation::Kind>(value)) == element.name) {
      return static_cast<FileOperation::Kind>(value);
    }
  }
  return std::nullopt;
}

ir::Text attribute_of(const xml::Element& element, std::string_view name, const Action& action) {
  const EvaluatedText* evaluated = action.step.value_of(element.attribute(name));
  return evaluated == nullptr ? ir::Text() : evaluated->value.text;
}

// An attribute that decides what the command is cannot depend on the run.
std::string fixed_attribute_of(const xml::Element& element, std::string_view name,
                               const Action& action) {
  const ir::Text value = attribute_of(element, name, action);
  if (!value.is_constant()) {
    throw Obstacle{fmt::format("a `{}` that depends on the run", name),
                   element.attribute(name).location};
  }
  return ir::without_holes(value);
}

// Oozie takes `dir-files` to be true unless it is given.
FileOperation::Depth depth_to_change(const xml::Element& element, const Action& action) {
  if (element.has_attribute("dir-files") &&
      !absl::EqualsIgnoreCase(fixed_attribute_of(element, "dir-files", action), "true")) {
    return FileOperation::Depth::Itself;
  }
  return element.find("recursive") != nullptr ? FileOperation::Depth::Tree
                                              : FileOperation::Depth::Children;
}

// A target that names no server is on the source's, which the runtime sees to.
ir::Text target_of(const xml::Element& move, const ir::Text& source, const Action& action) {
  const ir::Text target = attribute_of(move, "target", action);
  if (is_relative_text(target)) {
    throw Obstacle{"a relative path, which would be in a home folder",
                   move.attribute("target").location};
  }

  const support::Uri start = support::split_uri(source.literal_before(0));
  const bool is_origin_known = !start.origin.empty() && !start.path.empty();
  return is_origin_known ? on_file_system_of(start.origin + "/", target, action.program) : target;
}

// A file system's client reads only some of the action's properties. Every path names its file
// system, so the default is not among them.
std::vector<plan::Property> client_settings_of(const Action& action) {
  constexpr auto families = std::to_array<std::string_view>({"fs.", "dfs.", "hadoop.", "ipc."});
  ir::Texts& texts = action.program.texts();
  std::vector<plan::Property> settings;

  for (const auto& property : action.properties()) {
    const std::string& name = property.first;
    const auto is_of = [&](std::string_view family) { return name.starts_with(family); };

    if (std::ranges::any_of(families, is_of) && !name.starts_with("fs.default")) {
      settings.push_back({texts.intern(name), texts.store(property.second)});
    }
  }
  return settings;
}

void check_own_job_xml(const xml::Element& parent, const Action& action) {
  for (const xml::Element* file : parent.all("job-xml")) {
    const EvaluatedText* path = action.step.value_of(file->text);

    if (path != nullptr && !action.find_file(path->value.text)) {
      action
          .report(diagnostics::rules::not_honoured, path->location,
                  "an `fs` action does not get a `<job-xml>` that the project lacks")
          .help("add the file to the project, or its properties to `<configuration>`");
    }
  }
}

FileOperation lower_file_command(FileOperation::Kind kind, const xml::Element& element,
                                 const Action& action) {
  ir::Texts& texts = action.program.texts();
  const char* path_name = kind == FileOperation::Kind::Move ? "source" : "path";
  const ir::Text path = changed_path(attribute_of(element, path_name, action),
                                     element.attribute(path_name).location, action);

  FileOperation operation{.kind = kind, .path = texts.store(path)};
  ir::Text argument;

  if (kind == FileOperation::Kind::Move) {
    argument = target_of(element, path, action);
  } else if (kind == FileOperation::Kind::SetReplication) {
    argument = attribute_of(element, "replication-factor", action);
  } else if (kind == FileOperation::Kind::ChangeMode || kind == FileOperation::Kind::ChangeGroup) {
    argument = attribute_of(element, element.name == "chmod" ? "permissions" : "group", action);
    operation.depth = depth_to_change(element, action);
  }
  operation.argument = texts.store(argument);

  // A `<prepare>` may have the attribute, but Oozie does not read it there.
  operation.skips_trash = action.step.work->name != "fs" ||
                          fixed_attribute_of(element, "skip-trash", action) != "false";
  return operation;
}

}  // namespace

std::vector<plan::Operation> lower_file_commands(const xml::Element& parent, const Action& action) {
  if (parent.children.empty()) {
    return {};
  }

  check_own_job_xml(parent, action);

  const std::vector<plan::Property> settings = client_settings_of(action);
  std::vector<plan::Operation> operations;

  for (const xml::Element& element : parent.children) {
    if (const std::optional<FileOperation::Kind> kind = kind_of_command(element)) {
      FileOperation operation = lower_file_command(*kind, element, action);
      operation.settings = settings;
      operations.emplace_back(std::move(operation));
    }
  }
  return operations;
}

}  // namespace pwc::frontend::oozie::workflow
