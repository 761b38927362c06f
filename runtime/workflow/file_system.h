#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "runtime/el/calls.h"
#include "runtime/workflow/file_change.h"
#include "runtime/workflow/step_workspace.h"

namespace pwc::workflow {

struct FileStatus {
  bool is_folder = false;
  std::int64_t size = 0;
};

// Paths are URIs. A failure is a StepError, or the standard library's own for a local file.
class FileSystem {
 public:
  virtual ~FileSystem() = default;

  virtual void apply(const FileChange& change) = 0;

  virtual bool has_match(const std::string& pattern) = 0;
  virtual std::optional<FileStatus> status(const std::string& uri) = 0;

  // These two need a path that exists. A folder's size is that of the files directly in it.
  virtual std::int64_t folder_size(const std::string& uri) = 0;
  virtual std::int64_t block_size(const std::string& uri) = 0;

  // The result is a local path to read the file or folder from: itself, or a copy made at `spare`.
  virtual std::filesystem::path fetch(const std::string& uri,
                                      const std::filesystem::path& spare) = 0;

  // What the source folder holds is copied into the other, over the files of the same names. The
  // rest stay.
  virtual void put(const std::filesystem::path& source, const std::string& uri) = 0;

  // The path need not exist. A folder is left alone, and gives false.
  virtual bool remove_file(const std::string& uri) = 0;
};

// Local paths and mounts get this host's own file system, and any other path gets `hdfs dfs`.
std::unique_ptr<FileSystem> file_system_for(const std::string& uri, StepWorkspace& workspace,
                                            const ClientSettings& client = {});

std::unique_ptr<FileSystem> local_files(StepWorkspace& workspace);
std::unique_ptr<FileSystem> hadoop_files(StepWorkspace& workspace, const ClientSettings& client);

// A change of a remote path makes these calls. A change of the files in a folder may take more.
std::vector<std::vector<std::string>> hadoop_calls(const plan::Plan& plan,
                                                   const FileChange& change);

// A table, and a scheme that has a probe, are looked for as a job's inputs are.
bool is_present(const std::string& uri, StepWorkspace& workspace);

// This serves as `el::RunFacts::inspect_path`, and throws el::CallError if it cannot look.
std::string inspect_path(el::Function function, const std::string& uri, StepWorkspace& workspace);

}  // namespace pwc::workflow
