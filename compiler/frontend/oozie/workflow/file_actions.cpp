#include <algorithm>
#include <optional>

#include <absl/strings/match.h>

#include "compiler/frontend/oozie/el/deferred.h"
#include "compiler/frontend/oozie/workflow/action_types.h"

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
  const Written* written = action.step.value_of(element.attribute(name));
  return written == nullptr ? ir::Text() : written->value.text;
}

// Oozie takes `dir-files` to be true unless it is given.
FileOperation::Reach reach_of(const xml::Element& element, const Action& action) {
  if (element.has_attribute("dir-files") &&
      !absl::EqualsIgnoreCase(attribute_of(element, "dir-files", action).literal(), "true")) {
    return FileOperation::Reach::Itself;
  }
  return element.find("recursive") != nullptr ? FileOperation::Reach::Tree
                                              : FileOperation::Reach::Children;
}

// `hcat://server/database/table/key=value;key=value` names a partition, or without those a table.
plan::Invocation drop_from_catalog(const ir::Text& uri, source::Span span, const Action& action) {
  const Words parts = split_words(uri, "/");
  const bool is_plain = uri.literal().find_first_of("'`\\") == std::string::npos &&
                        std::ranges::none_of(uri.holes(), [&](const ir::Text::Hole& hole) {
                          return el::reads_workflow_facts(action.program, hole.piece);
                        });
  if (parts.size() < 4 || parts.size() > 5 || !is_plain) {
    throw Obstacle{"an `hcat://` URI that does not plainly name a table or a partition", span};
  }

  ir::Text statement = "DROP TABLE IF EXISTS `" + parts[3] + "`";
  if (parts.size() == 5) {
    Words pairs = split_words(parts[4], ";");
    for (ir::Text& pair : pairs) {
      const auto [key, value] = cut(pair, '=');
      pair = "`" + key + "`='" + value + "'";
    }
    statement =
        "ALTER TABLE `" + parts[3] + "` DROP IF EXISTS PARTITION (" + join_words(pairs, ", ") + ")";
  }

  Command command(action.application.session);
  command.add_client("hcat").add("-Dhive.metastore.uris=thrift://" + parts[1]);
  return command.add("-e").add("USE `" + parts[2] + "`; " + statement).invocation;
}

plan::Operation lower_file_command(FileOperation::Kind kind, const xml::Element& element,
                                   const Action& action) {
  ir::Program& program = action.program;
  const char* path_name = kind == FileOperation::Kind::Move ? "source" : "path";
  const source::Span span = element.attribute(path_name).span;
  const ir::Text written = attribute_of(element, path_name, action);

  if (kind == FileOperation::Kind::Delete && written.literal().starts_with("hcat://")) {
    return drop_from_catalog(written, span, action);
  }
  if (is_relative_text(written)) {
    throw Obstacle{"a relative path, which Oozie does not take either", span};
  }

  const ir::Text path = on_file_system_of(action.file_system(), written, program);
  FileOperation operation{.kind = kind, .path = program.texts().store(path)};
  ir::Text argument;

  if (kind == FileOperation::Kind::Move) {
    argument = attribute_of(element, "target", action);
    if (is_relative_text(argument)) {
      throw Obstacle{"a relative path, which would be in a home folder",
                     element.attribute("target").span};
    }
    argument = on_file_system_of(path, argument, program);
  } else if (kind == FileOperation::Kind::SetReplication) {
    argument = attribute_of(element, "replication-factor", action);
  } else if (kind == FileOperation::Kind::ChangeMode || kind == FileOperation::Kind::ChangeGroup) {
    argument = attribute_of(element, element.name == "chmod" ? "permissions" : "group", action);
    operation.reach = reach_of(element, action);
  }

  operation.argument = program.texts().store(argument);
  operation.skips_trash = attribute_of(element, "skip-trash", action) != ir::Text("false");
  return operation;
}

}  // namespace

std::vector<plan::Operation> lower_file_commands(const xml::Element& parent, const Action& action) {
  std::vector<plan::Operation> operations;

  for (const xml::Element& element : parent.children) {
    if (const std::optional<FileOperation::Kind> kind = kind_of_command(element)) {
      operations.push_back(lower_file_command(*kind, element, action));
    }
  }
  return operations;
}

}  // namespace pwc::frontend::oozie::workflow
