#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "runtime/store/address.h"
#include "runtime/store/record.h"
#include "runtime/support/descriptor.h"

namespace pwc::process {

// Where attempts leave their files: `logs/DATE/` and `work/DATE/` in the folder beside the store,
// or in the one that a record names.
//
// An attempt's files have the stem `NAME.ROW.ATTEMPT`. A store that was made anew or restored
// repeats those numbers, and the stem then gets `-2`, `-3` and so on. The last is the store's own.
class JobFiles {
 public:
  // What is made here is its owner's alone. If the store `is_shared`, the umask decides.
  explicit JobFiles(const store::Address& address);

  mode_t log_mode() const { return is_shared_ ? 0666 : 0600; }

  // Makes an empty log for the last attempt, and gives its path. Both throw std::system_error, the
  // first also when the disk is full.
  std::filesystem::path create_log(const store::Record& record) const;
  void create_workflow_folders(const std::filesystem::path& log) const;

  std::filesystem::path log(const store::Record& record, int attempt) const;

  // These are of the last attempt.
  std::filesystem::path log(const store::Record& record) const;
  std::string log_tail(const store::Record& record) const;

  // The log of the step that failed the run, or else the attempt's.
  std::filesystem::path failure_log(const store::Record& record) const;

 private:
  std::filesystem::path root_of(const store::Record& record) const;

  std::filesystem::path default_root_;
  bool is_shared_;
};

// `DATE/NAME.ROW`, with which the stems of all of a run's attempts begin.
std::string run_stem(const store::Record& record);

// The file in each `logs/DATE/` that lists the stems that were written there, one a line.
constexpr const char* written_list = ".written";
std::set<std::string> written_stems(const std::filesystem::path& date_folder);

// Whether a process of the attempt still holds its lock.
bool is_log_in_use(const std::filesystem::path& log);

// The folder of the working folders of an attempt's steps.
std::filesystem::path work_folder_of(const std::filesystem::path& log);

// Whether it is the error of a full disk, or of a quota that is used up.
bool is_lack_of_room(const std::error_code& code);

// The error that a write to a new file in the folder meets, if any.
std::error_code try_writing_in(const std::filesystem::path& folder);

// None if it cannot be read.
std::vector<std::filesystem::path> entries_of(const std::filesystem::path& folder);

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
support::Descriptor create_file(const std::filesystem::path& path, int flags, mode_t mode);

}  // namespace pwc::process
