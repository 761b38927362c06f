#include "compiler/source/boundary.h"

#include <map>
#include <mutex>
#include <set>
#include <string_view>
#include <utility>

namespace pwc::source {
namespace {

namespace fs = std::filesystem;

class ConfinedFileSystem final : public FileSystem {
 public:
  ConfinedFileSystem(SharedFileSystem base, const std::vector<fs::path>& places)
      : base_(std::move(base)) {
    for (const fs::path& path : places) {
      if (const fs::path place = base_->resolve(path); !place.empty()) {
        places_.insert(place == "/" ? "" : place.native());
      }
    }
  }

  Status status(const fs::path& path, Links links) const override {
    return base_->status(path, links);
  }

  Contents read(const fs::path& path, std::size_t limit) const override {
    return is_within_boundary(path) ? base_->read(path, limit)
                                    : Contents{.error = make_error_code(outside_boundary)};
  }

  Listing list(const fs::path& folder) const override { return base_->list(folder); }

  fs::path resolve(const fs::path& path) const override {
    if (path.filename() == ".." || base_->is_link(path)) {
      return base_->resolve(path);
    }

    const std::lock_guard lock(mutex_);
    const auto [folder, is_new] = resolved_folders_.try_emplace(path.parent_path());
    if (is_new) {
      folder->second = base_->resolve(path.parent_path());
    }
    return folder->second / path.filename();
  }

  bool is_within_boundary(const fs::path& path) const override {
    const fs::path resolved = resolve(path);

    std::string_view place = resolved.native();
    while (!places_.contains(place)) {
      const std::size_t slash = place.rfind('/');
      if (slash == std::string_view::npos) {
        return false;
      }
      place = place.substr(0, slash);
    }
    return true;
  }

 private:
  SharedFileSystem base_;
  std::set<std::string, std::less<>> places_;

  // Resolving a path takes a system call for each part, and most files share their folders.
  mutable std::mutex mutex_;
  mutable std::map<std::string, fs::path> resolved_folders_;
};

}  // namespace

SharedFileSystem confine(SharedFileSystem base, const std::vector<fs::path>& places) {
  return std::make_shared<ConfinedFileSystem>(std::move(base), places);
}

}  // namespace pwc::source
