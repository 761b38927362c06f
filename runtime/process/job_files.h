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

// Attempts leave their files under `logs/DATE/` and `work/DATE/`, in the folder beside the store or
// in the one that a record names.
//
// An attempt's files have the stem `NAME.ROW.ATTEMPT`. A store that was made anew or restored
// repeats those numbers, and the stem then gets `-2`, `-3` and so on. The last is the store's own.
class JobFiles {
 public:
  // What is made here is its owner's alone. If the store `is_shared`, the umask decides.
  explicit JobFiles(const store::Address& address);

  mode_t log_mode() const { return is_shared_ ? 0666 : 0600; }

  // The first makes an empty log for the last attempt, and gives its path. Both throw
  // std::system_error, the first also when the disk is full.
  std::filesystem::path create_log(const store::Record& record) const;
  void create_workflow_folders(const std::filesystem::path& log) const;

  std::filesystem::path log(const store::Record& record, int attempt) const;

  // This is the last attempt's.
  std::filesystem::path log(const store::Record& record) const;

 private:
  std::filesystem::path root_of(const store::Record& record) const;

  std::filesystem::path default_root_;
  bool is_shared_;
};

// The stems of all of a run's attempts begin with this `DATE/NAME.ROW`.
std::string run_stem(const store::Record& record);

// Each `logs/DATE/` has this file, which lists the stems that were written there, one a line.
constexpr const char* written_list = ".written";
std::set<std::string> written_stems(const std::filesystem::path& date_folder);

// A log is in use while a process of the attempt still holds its lock.
bool is_log_in_use(const std::filesystem::path& log);

// This folder holds the working folders of an attempt's steps.
std::filesystem::path work_folder_of(const std::filesystem::path& log);

// Room is lacking on a full disk, and under a quota that is used up.
bool is_lack_of_room(const std::error_code& code);

// The result is the error that a write to a new file in the folder meets, if any.
std::error_code try_writing_in(const std::filesystem::path& folder);

// A folder that cannot be read has no entries.
std::vector<std::filesystem::path> entries_of(const std::filesystem::path& folder);

std::string host_name();

// Any text becomes one harmless part of a path. Different texts may give the same name.
std::string file_name_for(std::string_view text);

// The logs of a workflow's steps are in this folder, beside the attempt's log.
std::filesystem::path step_folder_of(const std::filesystem::path& log);

// A link of this name in that folder leads to the log of the step that failed the run.
constexpr const char* failed_step_link = "failed";

// The names of a step's files end in this.
std::string step_label(std::string_view step);

// A step's log and working folder have this name. The step is the attempt's `number`th to start.
std::string step_file_name(int number, std::string_view step);

// The file's folder is made too. A failure is thrown as a std::system_error.
support::Descriptor create_file(const std::filesystem::path& path, int flags, mode_t mode);

}  // namespace pwc::process
