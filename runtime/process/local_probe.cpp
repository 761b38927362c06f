#include "runtime/process/local_probe.h"

#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <set>
#include <system_error>

#include <mntent.h>
#include <sys/stat.h>

namespace pwc::process {
namespace {

using scheduler::ProbeResult;

ProbeResult look_at_file(const std::string& path) {
  struct stat status {};

  if (::stat(path.c_str(), &status) == 0) {
    return {ProbeResult::Kind::Present};
  }
  if (errno == ENOENT || errno == ENOTDIR) {
    return {ProbeResult::Kind::Missing};
  }
  return {ProbeResult::Kind::Failed, std::generic_category().message(errno)};
}

// The host's mount points are found by name alone, since asking a file system could hang.
class MountPoints {
 public:
  MountPoints() {
    std::error_code no_folder;
    current_folder_ = std::filesystem::current_path(no_folder);

    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> table(
        ::setmntent("/proc/self/mounts", "re"), ::endmntent);
    mntent entry{};
    std::array<char, 8192> line{};

    while (table && ::getmntent_r(table.get(), &entry, line.data(), line.size()) != nullptr) {
      folders_.insert(entry.mnt_dir);
    }
  }

  // The result is empty for the root.
  std::string holding(const std::string& path) const {
    std::string folder = (current_folder_ / path).lexically_normal();
    while (!folders_.contains(folder) && folder.find('/') != std::string::npos) {
      folder.erase(folder.rfind('/'));
    }
    return folders_.contains(folder) ? folder : "";
  }

 private:
  std::filesystem::path current_folder_;
  std::set<std::string> folders_;
};

}  // namespace

void LocalProbe::look(std::vector<Target> targets) {
  if (targets.empty()) {
    return;
  }

  const MountPoints mount_points;
  for (Target& target : targets) {
    FileSystem& files = file_systems_[{target.folder, mount_points.holding(target.path)}];
    files.waiting.push_back(std::move(target));
  }

  for (auto& [name, files] : file_systems_) {
    serve(files);
  }
}

void LocalProbe::serve(FileSystem& files) {
  if (files.waiting.empty()) {
    return;
  }

  if (files.is_overdue) {
    give_up(std::exchange(files.waiting, {}));
  } else if (!files.has_thread) {
    start_thread(files);
  }
}

void LocalProbe::start_thread(FileSystem& files) {
  files.under_way = std::exchange(files.waiting, {});
  files.has_thread = true;

  const EventLoop::Timer deadline = loop_.after(time_limit_, [this, &files] {
    files.is_overdue = true;
    give_up(std::exchange(files.under_way, {}));
    serve(files);
  });

  const auto on_return = [this, &files, deadline](const std::vector<ProbeResult>& probe_results) {
    loop_.cancel(deadline);
    files.has_thread = false;
    files.is_overdue = false;

    const std::vector<Target> targets = std::exchange(files.under_way, {});
    for (std::size_t index = 0; index < targets.size(); ++index) {
      on_probe_result_(targets[index].uri, probe_results[index]);
    }
    serve(files);
  };

  loop_.in_background([on_return, targets = files.under_way] {
    std::vector<ProbeResult> probe_results;
    probe_results.reserve(targets.size());
    for (const Target& target : targets) {
      probe_results.push_back(look_at_file(target.path));
    }
    return [on_return, probe_results = std::move(probe_results)] { on_return(probe_results); };
  });
}

void LocalProbe::give_up(std::vector<Target> targets) {
  loop_.after({}, [this, targets = std::move(targets)] {
    for (const Target& target : targets) {
      on_probe_result_(target.uri, {ProbeResult::Kind::Failed, "the file system does not answer"});
    }
  });
}

}  // namespace pwc::process
