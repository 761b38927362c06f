#include "runtime/cli/job_list.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <vector>

#include <absl/strings/escaping.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <fmt/core.h>
#include <unistd.h>

#include "runtime/cli/commands.h"
#include "runtime/process/job_files.h"
#include "runtime/scheduler/catalog.h"

namespace pwc::run_cli {

JobList read_job_list(const std::filesystem::path& path, const plan::Plan& plan) {
  const int error = ::access(path.c_str(), R_OK) != 0 ? errno : 0;
  if (error != 0 || std::filesystem::is_directory(path)) {
    throw Failure(fmt::format("{}: cannot read the list of jobs: {}", path.string(),
                              std::strerror(error != 0 ? error : EISDIR)));
  }

  std::vector<std::string_view> known = scheduler::job_names(plan);
  std::ranges::sort(known);

  const std::string text = process::read_file(path);
  const std::vector<std::string> lines =
      absl::StrSplit(absl::StripPrefix(text, "\xEF\xBB\xBF"), '\n');
  JobList jobs;

  for (std::size_t index = 0; index < lines.size(); ++index) {
    const std::string written = lines[index].substr(0, lines[index].find_first_of("\t\r"));
    if (written.empty()) {
      continue;
    }

    std::string name;
    if (!absl::CUnescape(written, &name) || !std::binary_search(known.begin(), known.end(), name)) {
      throw Failure(
          fmt::format("{}:{}:1: the plan has no job `{}`", path.string(), index + 1, written));
    }
    jobs.insert(std::move(name));
  }
  return jobs;
}

}  // namespace pwc::run_cli
