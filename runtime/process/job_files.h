#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/process/descriptor.h"
#include "runtime/store/record.h"

namespace pwc::process {

// Where attempts leave their files: `logs/DATE/` and `work/DATE/` in the folder beside the store,
// or in the one that a record names.
class JobFiles {
 public:
  // What is made here is its owner's alone. If it `is_shared`, the umask decides.
  explicit JobFiles(std::filesystem::path root, bool is_shared = false)
      : root_(std::move(root)), is_shared_(is_shared) {}

  // These are for the last attempt, and throw std::system_error.
  Descriptor create_log(const store::Record& record) const;
  void create_workflow_folders(const store::Record& record) const;

  std::filesystem::path log(const store::Record& record, int attempt) const;

  // These are of the last attempt.
  std::filesystem::path log(const store::Record& record) const;
  std::filesystem::path work(const store::Record& record) const;
  std::string log_tail(const store::Record& record) const;

  // The log of the step that failed the run, or else the attempt's.
  std::filesystem::path failure_log(const store::Record& record) const;

  // Removes the files of earlier dates, but for those of `kept`. Gives how many.
  std::size_t prune(plan::Day before, const std::vector<store::Record>& kept) const;

 private:
  std::filesystem::path root_of(const store::Record& record) const;

  std::filesystem::path root_;
  bool is_shared_;
};

std::string host_name();

// Any text as one harmless part of a path. Different texts may give the same.
std::string file_name_for(std::string_view text);

// The folder beside an attempt's log that has the logs of its workflow's steps.
std::filesystem::path step_folder_of(const std::filesystem::path& log);

// In that folder.
constexpr const char* failed_step_link = "failed";

// For the log and the working folder of the step that is the attempt's `number`th to start.
std::string step_file_name(int number, std::string_view step);

// An attempt's log, then its steps' in the order of starting. With `step`, only that step's.
std::vector<std::filesystem::path> with_step_logs(const std::filesystem::path& log,
                                                  const std::string& step = "");

// Makes its folder too. Throws std::system_error.
Descriptor create_file(const std::filesystem::path& path, int flags, mode_t mode);

// For a file that may be larger than the memory. Gives whether it could be opened.
bool read_blocks(const std::filesystem::path& path,
                 const std::function<void(std::string_view)>& use);

// From the open file's offset on. What cannot be read is left out.
std::string read_rest(int descriptor);
std::string read_file(const std::filesystem::path& path);

// Whether all of it was written.
bool write_all(int descriptor, std::string_view bytes);

}  // namespace pwc::process
