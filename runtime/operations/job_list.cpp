#include "runtime/operations/job_list.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <vector>

#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>
#include <unistd.h>

#include "runtime/operations/error.h"
#include "runtime/support/files.h"
#include "runtime/support/utf8.h"

namespace pwc::operations {

scheduler::JobNames read_job_list(const std::filesystem::path& path, const plan::Plan& plan) {
  const int error = ::access(path.c_str(), R_OK) != 0 ? errno : 0;
  if (error != 0 || std::filesystem::is_directory(path)) {
    throw Error(Error::Kind::BadJobList,
                fmt::format("{}: cannot read the list of jobs: {}", path.string(),
                            std::strerror(error != 0 ? error : EISDIR)));
  }

  std::vector<std::string> known = scheduler::job_names(plan);
  std::ranges::sort(known);

  const std::string text = support::read_file(path).value_or("");
  if (text.find('\0') != std::string::npos) {
    throw Error(Error::Kind::BadJobList,
                fmt::format("{}: this list is not UTF-8 text; save it as UTF-8", path.string()));
  }

  const std::string plain =
      absl::StrReplaceAll(std::string(support::without_byte_order_mark(text)), {{"\r\n", "\n"}});
  const std::vector<std::string> lines = absl::StrSplit(plain, absl::ByAnyChar("\r\n"));
  scheduler::JobNames jobs;

  for (std::size_t index = 0; index < lines.size(); ++index) {
    const std::string written = lines[index].substr(0, lines[index].find('\t'));
    if (written.empty()) {
      continue;
    }

    std::string name;
    if (!absl::CUnescape(written, &name) || !std::binary_search(known.begin(), known.end(), name)) {
      throw Error(Error::Kind::BadJobList, fmt::format("{}:{}:1: the plan has no job `{}`",
                                                       path.string(), index + 1, written));
    }
    jobs.insert(std::move(name));
  }
  return jobs;
}

}  // namespace pwc::operations
