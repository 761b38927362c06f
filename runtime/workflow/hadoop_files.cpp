// The `fs` commands go through Hadoop's FileSystem shell, which takes every path for a pattern.

#include <algorithm>
#include <utility>

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "runtime/plan/mounts.h"
#include "runtime/process/clients.h"
#include "runtime/support/escapes.h"
#include "runtime/workflow/errors.h"
#include "runtime/workflow/file_system.h"

namespace pwc::workflow {
namespace {

using Words = std::vector<std::string>;

Words dfs(const plan::Plan& plan, const ClientSettings& client, const Words& arguments) {
  Words words = process::program_words(plan, "hdfs");
  words.emplace_back("dfs");
  words.insert(words.end(), client.options.begin(), client.options.end());
  words.insert(words.end(), arguments.begin(), arguments.end());
  return words;
}

std::string parent_uri(const std::string& text) {
  support::Uri uri = support::split_uri(text);
  uri.path.erase(uri.path.find_last_not_of('/') + 1);
  return uri.origin + uri.path.substr(0, std::max<std::size_t>(uri.path.rfind('/'), 1));
}

Words rights_arguments(const FileChange& change) {
  const bool is_mode = change.kind == FileChange::Kind::ChangeMode;
  Words words{is_mode ? "-chmod" : "-chgrp"};

  if (change.depth == FileChange::Depth::Tree) {
    words.emplace_back("-R");
  }

  // A mode that is only known at run time is shown as it is.
  const bool is_known = is_mode && !(change.has_expressions && change.argument.starts_with("${"));
  words.push_back(is_known ? fmt::format("{:03o}", parse_mode(change.argument)) : change.argument);
  words.push_back(change.path);
  return words;
}

bool says_missing(const process::ToolResult& result) {
  return absl::StrContains(result.errors, "': No such file or directory");
}

// Where the cluster and the client both have the trash switched off, `-rm` would delete for good.
Words delete_arguments(const FileChange& change) {
  return change.skips_trash ? Words{"-rm", "-r", "-f", "-skipTrash", change.path}
                            : Words{"-Dfs.trash.interval=1440", "-rm", "-r", "-f", change.path};
}

class HadoopFiles final : public FileSystem {
 public:
  HadoopFiles(StepWorkspace& workspace, ClientSettings client)
      : workspace_(workspace), plan_(workspace.context().plan()), client_(std::move(client)) {}

  void apply(const FileChange& change) override {
    if (change.kind == FileChange::Kind::Move) {
      if (plan::local_path(workspace_.context().mounts(), change.argument)) {
        refuse(change, "its target is on this host, and it is not");
      }
      if (change.is_repeated && !has_match(change.path) && status(change.argument)) {
        return;
      }
    }

    // Oozie passes over all but a file, and the shell would go through a whole folder.
    if (change.kind == FileChange::Kind::SetReplication) {
      if (const std::optional<FileStatus> found = status(change.path); !found || found->is_folder) {
        return;
      }
    }

    std::vector<Words> calls = hadoop_calls(plan_, change);

    // A pattern that matches nothing is an error to the shell, so an empty folder is not given one.
    if (changes_children(change) && has_match(change.path + "/*")) {
      calls.back().push_back(change.path + "/*");
    }

    for (const Words& words : calls) {
      const process::ToolResult result = call(words);
      if (result.exit_code != 0 && !is_there_anyway(change, result)) {
        throw StepError(code_of(change, result), result.problem);
      }
    }
  }

  bool has_match(const std::string& pattern) override {
    return list({"-ls", "-d", pattern}).has_value();
  }

  std::optional<FileStatus> status(const std::string& uri) override {
    const auto entries = list({"-ls", "-d", support::glob_escaped(uri)});
    if (entries && entries->empty()) {
      throw StepError("FS001", fmt::format("`hdfs dfs -ls` gave no line for {}", uri));
    }
    return entries ? std::optional(entries->front()) : std::nullopt;
  }

  std::int64_t folder_size(const std::string& uri) override {
    std::int64_t size = 0;
    for (const FileStatus& entry :
         list({"-ls", support::glob_escaped(uri)}).value_or(std::vector<FileStatus>())) {
      size += entry.is_folder ? 0 : entry.size;
    }
    return size;
  }

  std::int64_t block_size(const std::string& uri) override {
    const auto result = ask({"-stat", "%o", support::glob_escaped(uri)});

    std::int64_t size = 0;
    if (result.exit_code != 0 || !absl::SimpleAtoi(result.output, &size)) {
      throw StepError("FS001", result.problem);
    }
    return size;
  }

  std::filesystem::path fetch(const std::string& uri, const std::filesystem::path& spare) override {
    demand("JA008", {"-get", support::glob_escaped(uri), local_uri(spare)});
    return spare;
  }

  // Given the folder itself, `-put` would place it within a target that exists.
  void put(const std::filesystem::path& source, const std::string& uri) override {
    Words arguments{"-put", "-f"};
    for (const auto& entry : std::filesystem::directory_iterator(source)) {
      arguments.push_back(local_uri(entry.path()));
    }
    std::sort(arguments.begin() + 2, arguments.end());
    arguments.push_back(support::glob_escaped(uri));

    demand(launcher_error, {"-mkdir", "-p", support::glob_escaped(uri)});
    demand(launcher_error, arguments);
  }

  bool remove_file(const std::string& uri) override {
    const process::ToolResult result = ask({"-rm", "-f", "-skipTrash", support::glob_escaped(uri)});

    if (result.exit_code != 0 && !absl::StrContains(result.errors, "': Is a directory")) {
      throw StepError("FS005", result.problem);
    }
    return result.exit_code == 0;
  }

 private:
  process::ToolResult call(const Words& words) {
    process::Command command = process::client_command(words, {});
    command.environment.insert(command.environment.end(), client_.environment.begin(),
                               client_.environment.end());
    return workspace_.capture(command);
  }

  process::ToolResult ask(const Words& arguments) { return call(dfs(plan_, client_, arguments)); }

  void demand(const char* code, const Words& arguments) {
    if (const process::ToolResult result = ask(arguments); result.exit_code != 0) {
      throw StepError(code, result.problem);
    }
  }

  // Oozie's `mkdir` is content with anything that is there, even a file.
  bool is_there_anyway(const FileChange& change, const process::ToolResult& result) {
    return change.kind == FileChange::Kind::MakeFolder &&
           absl::StrContains(result.errors, "': Is not a directory") && status(change.path);
  }

  const char* code_of(const FileChange& change, const process::ToolResult& result) {
    if (absl::StrContains(result.errors, "Permission denied")) {
      return "FS014";
    }
    if (change.kind == FileChange::Kind::ChangeMode ||
        change.kind == FileChange::Kind::ChangeGroup) {
      return says_missing(result) ? "FS009" : failure_code(change.kind);
    }

    // The shell has the same words for a source and a target that are not as they should be.
    if (change.kind == FileChange::Kind::Move &&
        (says_missing(result) || absl::StrContains(result.errors, "': Is not a directory"))) {
      const auto sources = list({"-ls", "-d", change.path});
      if (!sources || sources->size() > 1) {
        return sources ? "FS012" : "FS006";
      }
    }
    return failure_code(change.kind);
  }

  // The shell reads a local path as a URI.
  static std::string local_uri(const std::filesystem::path& path) {
    return support::percent_encoded(path.native(), "/._-@");
  }

  static bool changes_children(const FileChange& change) {
    return change.depth == FileChange::Depth::Children &&
           (change.kind == FileChange::Kind::ChangeMode ||
            change.kind == FileChange::Kind::ChangeGroup);
  }

  // The result is nothing when the path does not exist. A line is `RIGHTS COPIES OWNER GROUP SIZE
  // DATE TIME PATH`, but an object store may leave the owner and the group blank.
  std::optional<std::vector<FileStatus>> list(const Words& arguments) {
    const process::ToolResult result = ask(arguments);
    if (result.exit_code != 0) {
      if (!says_missing(result)) {
        throw StepError("FS001", result.problem);
      }
      return std::nullopt;
    }

    std::vector<FileStatus> entries;
    for (const absl::string_view line : absl::StrSplit(result.output, '\n')) {
      const Words fields = absl::StrSplit(line, ' ', absl::SkipEmpty());

      for (std::size_t index = 3; index < fields.size(); ++index) {
        FileStatus entry{.is_folder = fields.front().starts_with('d')};
        if (time::parse_date(fields[index]) && absl::SimpleAtoi(fields[index - 1], &entry.size)) {
          entries.push_back(entry);
          break;
        }
      }
    }
    return entries;
  }

  StepWorkspace& workspace_;
  const plan::Plan& plan_;
  ClientSettings client_;
};

}  // namespace

std::unique_ptr<FileSystem> hadoop_files(StepWorkspace& workspace, const ClientSettings& client) {
  return std::make_unique<HadoopFiles>(workspace, client);
}

std::vector<Words> hadoop_calls(const plan::Plan& plan, const FileChange& change) {
  const auto call = [&](const Words& arguments) { return dfs(plan, change.client, arguments); };
  const auto literal = [&](const std::string& path) {
    return change.has_expressions ? path : support::glob_escaped(path);
  };

  switch (change.kind) {
    case FileChange::Kind::Delete:
      return {call(delete_arguments(change))};
    case FileChange::Kind::MakeFolder:
      return {call({"-mkdir", "-p", literal(change.path)})};
    case FileChange::Kind::Move:
      return {call({"-mv", change.path, literal(change.argument)})};
    case FileChange::Kind::ChangeMode:
    case FileChange::Kind::ChangeGroup:
      return {call(rights_arguments(change))};
    case FileChange::Kind::Touch:
      return {call({"-mkdir", "-p", literal(parent_uri(change.path))}),
              call({"-touchz", literal(change.path)})};
    case FileChange::Kind::SetReplication:
      break;
  }
  return {call({"-setrep", change.argument, literal(change.path)})};
}

}  // namespace pwc::workflow
