#include "compiler/backend/common/folder_ownership.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <stdexcept>

#include <fmt/core.h>
#include <sys/xattr.h>
#include <xxhash.h>

#include "compiler/backend/common/context.h"

namespace pwc::backend {
namespace {

namespace fs = std::filesystem;

constexpr const char* sources_attribute = "user.pwc.sources";

std::uint64_t hash_of(const std::vector<fs::path>& sources) {
  std::uint64_t hash = 0;
  for (const fs::path& path : sources) {
    hash = XXH64(path.c_str(), path.native().size(), hash);
  }
  return hash;
}

// A folder has no record if it was copied, or if its file system has no extended attributes.
std::optional<std::uint64_t> recorded_sources(const fs::path& folder) {
  std::uint64_t hash = 0;
  const ssize_t size = ::getxattr(folder.c_str(), sources_attribute, &hash, sizeof hash);
  return size == sizeof hash ? std::optional(hash) : std::nullopt;
}

bool shares_most_jobs(const project::Owner& one, const project::Owner& other) {
  const std::size_t shared = std::ranges::count_if(
      one.jobs, [&](const std::string& job) { return other.jobs.contains(job); });
  return 2 * shared > std::min(one.jobs.size(), other.jobs.size());
}

}  // namespace

project::Owner owner_of(const plan::Plan& plan, const std::string& name) {
  project::Owner owner{on_one_line(plan.project), on_one_line(name)};
  for (const plan::Job& job : plan.jobs) {
    owner.jobs.insert(on_one_line(plan.expressions.strings[job.name]));
  }
  return owner;
}

void require_own_folder(const fs::path& folder, const project::Owner& owner,
                        const std::vector<fs::path>& sources) {
  const project::Owner last = project::read_manifest(folder, *source::disk()).owner;
  if (last == project::Owner() || last == owner) {
    return;
  }

  bool is_same = false;
  if (!last.project.empty() && !owner.project.empty()) {
    is_same = last.project == owner.project;
  } else {
    const std::optional<std::uint64_t> recorded = recorded_sources(folder);
    const bool has_same_sources =
        recorded ? *recorded == hash_of(sources) : last.name == owner.name;
    is_same = has_same_sources || shares_most_jobs(last, owner);
  }

  if (!is_same) {
    throw std::runtime_error(fmt::format(
        "`{}` holds the files of another project, `{}`, which this build would remove\n"
        "help: give each project a folder of its own with -o, or add --replace if they are to go",
        folder.string(), last.project.empty() ? last.name : last.project));
  }
}

void record_sources(const fs::path& folder, const std::vector<fs::path>& sources) {
  const std::uint64_t hash = hash_of(sources);
  ::setxattr(folder.c_str(), sources_attribute, &hash, sizeof hash, 0);
}

}  // namespace pwc::backend
