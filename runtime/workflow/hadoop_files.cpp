// The `fs` commands through Hadoop's FileSystem shell, which takes every path for a pattern.

#include <algorithm>

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "runtime/process/clients.h"
#include "runtime/process/mounts.h"
#include "runtime/workflow/errors.h"
#include "runtime/workflow/file_system.h"

namespace pwc::workflow {
namespace {

using Words = std::vector<std::string>;

Words dfs(const plan::Plan& plan, const Words& arguments) {
  Words words = process::program_words(plan, "hdfs");
  words.emplace_back("dfs");
  words.insert(words.end(), arguments.begin(), arguments.end());
  return words;
}

std::string parent_uri(const std::string& text) {
  plan::Uri uri = plan::split_uri(text);
  uri.path.erase(uri.path.find_last_not_of('/') + 1);
  return uri.origin + uri.path.substr(0, std::max<std::size_t>(uri.path.rfind('/'), 1));
}

Words rights_arguments(const FileChange& change) {
  const bool is_mode = change.kind == FileChange::Kind::ChangeMode;
  Words words{is_mode ? "-chmod" : "-chgrp"};

  if (change.reach == FileChange::Reach::Tree) {
    words.emplace_back("-R");
  }

  // A mode that is only known at run time is shown as it is.
  const bool is_known = is_mode && !change.argument.starts_with("${");
  words.push_back(is_known ? fmt::format("{:03o}", parse_mode(change.argument)) : change.argument);
  words.push_back(change.path);
  return words;
}

const char* failure_code(FileChange::Kind kind) {
  switch (kind) {
    case FileChange::Kind::Delete:
      return "FS005";
    case FileChange::Kind::MakeFolder:
      return "FS004";
    case FileChange::Kind::Move:
      return "FS008";
    default:
      return "FS009";
  }
}

class HadoopFiles final : public FileSystem {
 public:
  explicit HadoopFiles(Bench& bench) : bench_(bench), plan_(bench.host().plan()) {}

  void apply(const FileChange& change) override {
    if (change.kind == FileChange::Kind::Move) {
      if (process::local_path(bench_.host().mounts(), change.argument)) {
        refuse(change, "its target is on this host, and it is not");
      }
      if (change.is_repeated && !has_match(change.path) && status(change.argument)) {
        return;
      }
    }

    std::vector<Words> calls = hadoop_calls(plan_, change);

    // A pattern that matches nothing is an error to the shell, so an empty folder is not given one.
    if (changes_children(change) && has_match(change.path + "/*")) {
      calls.back().push_back(change.path + "/*");
    }

    for (const Words& words : calls) {
      bench_.demand(failure_code(change.kind), words);
    }
  }

  bool has_match(const std::string& pattern) override {
    return list({"-ls", "-d", pattern}).has_value();
  }

  std::optional<FileStatus> status(const std::string& uri) override {
    const auto entries = list({"-ls", "-d", process::hdfs_argument(uri)});
    if (entries && entries->empty()) {
      throw StepError("FS001", fmt::format("`hdfs dfs -ls` gave no line for {}", uri));
    }
    return entries ? std::optional(entries->front()) : std::nullopt;
  }

  std::int64_t folder_size(const std::string& uri) override {
    std::int64_t size = 0;
    for (const FileStatus& entry :
         list({"-ls", process::hdfs_argument(uri)}).value_or(std::vector<FileStatus>())) {
      size += entry.is_folder ? 0 : entry.size;
    }
    return size;
  }

  std::int64_t block_size(const std::string& uri) override {
    const auto result = bench_.ask(dfs(plan_, {"-stat", "%o", process::hdfs_argument(uri)}));

    std::int64_t size = 0;
    if (result.exit_code != 0 || !absl::SimpleAtoi(result.output, &size)) {
      throw StepError("FS001", result.problem);
    }
    return size;
  }

  std::filesystem::path reach(const std::string& uri, const std::filesystem::path& spare) override {
    bench_.demand("JA008", dfs(plan_, {"-get", process::hdfs_argument(uri), local_uri(spare)}));
    return spare;
  }

  // `-rmdir` refuses a file, and a folder that is not empty.
  void put(const std::filesystem::path& source, const std::string& uri) override {
    bench_.demand("FS008", dfs(plan_, status(uri) ? Words{"-rmdir", process::hdfs_argument(uri)}
                                                  : Words{"-mkdir", "-p", parent_uri(uri)}));
    bench_.demand("FS008", dfs(plan_, {"-put", local_uri(source), uri}));
  }

 private:
  // The shell reads a local path as a URI.
  static std::string local_uri(const std::filesystem::path& path) {
    return process::percent_encoded(path.native(), "/._-@");
  }

  static bool changes_children(const FileChange& change) {
    return change.reach == FileChange::Reach::Children &&
           (change.kind == FileChange::Kind::ChangeMode ||
            change.kind == FileChange::Kind::ChangeGroup);
  }

  // Nothing when the path does not exist. A line is `RIGHTS COPIES OWNER GROUP SIZE DATE TIME
  // PATH`, but an object store may leave the owner and the group blank.
  std::optional<std::vector<FileStatus>> list(const Words& arguments) {
    const process::HelperResult result = bench_.ask(dfs(plan_, arguments));
    if (result.exit_code != 0) {
      if (!absl::StrContains(result.errors, "': No such file or directory")) {
        throw StepError("FS001", result.problem);
      }
      return std::nullopt;
    }

    std::vector<FileStatus> entries;
    for (const absl::string_view line : absl::StrSplit(result.output, '\n')) {
      const Words fields = absl::StrSplit(line, ' ', absl::SkipEmpty());

      for (std::size_t index = 3; index < fields.size(); ++index) {
        FileStatus entry{.is_folder = fields.front().starts_with('d')};
        if (plan::parse_date(fields[index]) && absl::SimpleAtoi(fields[index - 1], &entry.size)) {
          entries.push_back(entry);
          break;
        }
      }
    }
    return entries;
  }

  Bench& bench_;
  const plan::Plan& plan_;
};

}  // namespace

std::unique_ptr<FileSystem> hadoop_files(Bench& bench) {
  return std::make_unique<HadoopFiles>(bench);
}

std::vector<Words> hadoop_calls(const plan::Plan& plan, const FileChange& change) {
  switch (change.kind) {
    case FileChange::Kind::Delete:
      return {dfs(plan, change.skips_trash ? Words{"-rm", "-r", "-f", "-skipTrash", change.path}
                                           : Words{"-rm", "-r", "-f", change.path})};
    case FileChange::Kind::MakeFolder:
      return {dfs(plan, {"-mkdir", "-p", change.path})};
    case FileChange::Kind::Move:
      return {dfs(plan, {"-mv", change.path, change.argument})};
    case FileChange::Kind::ChangeMode:
    case FileChange::Kind::ChangeGroup:
      return {dfs(plan, rights_arguments(change))};
    case FileChange::Kind::Touch:
      return {dfs(plan, {"-mkdir", "-p", parent_uri(change.path)}),
              dfs(plan, {"-touchz", change.path})};
    case FileChange::Kind::SetReplication:
      break;
  }
  return {dfs(plan, {"-setrep", change.argument, change.path})};
}

}  // namespace pwc::workflow
