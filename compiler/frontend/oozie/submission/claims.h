// Where a project is deployed is worked out from where its jobs say that their own files are.
//
// Claims are settled from the best to the worst, and those that are equally good are settled
// together, so the order of the jobs makes no difference. Each one that is granted adds a mapping,
// and from then on a path under that mapping resolves exactly.

#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "compiler/frontend/oozie/submission/project_tree.h"
#include "compiler/frontend/oozie/submission/source_map.h"

namespace pwc::frontend::oozie {

// A job says that its own bundle, coordinator or workflow is deployed at a path.
struct Claim {
  const ApplicationKind* kind = nullptr;
  DeployedPath file;

  // These give the folder of the file that says so, and whether that is a properties file.
  std::string base;
  bool is_from_properties = false;
};

class Claims {
 public:
  Claims(const ProjectTree& tree, SourceMap& map, const source::FileSystem& file_system,
         Budget& budget)
      : tree_(tree), map_(map), file_system_(file_system), budget_(budget) {}

  void add(Claim claim);

  // A job may name its own file by a relative path, which tells nothing of where it is deployed.
  void add_local(std::string_view file, std::string_view base);

  // `[sources]` has told where this folder is deployed.
  void add_mapped_folder(std::string_view folder) { mapped_folders_.emplace(folder); }

  // All the claims to files of this kind must have been added.
  void settle(const ApplicationKind& kind);

  // The verdict is null for a path that was not claimed, and for one that nothing fits.
  const Resolution* verdict(const DeployedPath& file, std::string_view base) const;

 private:
  struct TrackedClaim : Claim {
    // These count the most names that the path has in common with any file of its kind, and with
    // the file of its name at `base`. The count is 0 where there is no such file.
    std::size_t longest_tail = 0;
    std::size_t tail_beside = 0;

    // An inferred mapping leads to this resolution, but the file is not there.
    std::optional<Resolution> missing;

    std::optional<Resolution> verdict;

    // A closed claim can no longer be given a file.
    bool is_closed = false;

    std::string file_beside() const;
  };

  struct Pick {
    TrackedClaim* claim;
    std::string file;
  };

  // The key is a tail, a folder, and whether the folder is the claim's own.
  using FreeFiles =
      std::map<std::tuple<std::string_view, std::string_view, bool>, std::vector<std::string_view>>;

  void follow_mappings();
  void grant_beside(const ApplicationKind* kind);
  void grant_by_tail(const ApplicationKind& kind, std::size_t length);
  void grant_in_job_folder(const ApplicationKind& kind);
  void find_slips(const ApplicationKind& kind);

  bool may_take_beside(const TrackedClaim& claim) const;
  std::optional<std::string> pick_by_tail(TrackedClaim& claim, FreeFiles& known);
  std::vector<std::string_view> nearest_free_files(const TrackedClaim& claim,
                                                   FreeFiles& known) const;
  bool is_free(std::string_view file, std::size_t tail, std::string_view shared, bool is_own) const;
  bool misspells_own_folder(const TrackedClaim& claim) const;
  bool seems_anothers(const Pick& pick) const;
  std::vector<std::string_view> files_of_job(const ApplicationKind& kind, std::string_view tail,
                                             std::string_view job_folder) const;

  std::vector<std::string_view> files_in_namesakes(const TrackedClaim& claim,
                                                   std::string_view job_folder) const;
  void refuse_contested(std::vector<Pick>& picks) const;
  void grant(const Pick& pick);
  void close(TrackedClaim& claim, Resolution verdict);

  const ProjectTree& tree_;
  SourceMap& map_;
  const source::FileSystem& file_system_;
  Budget& budget_;

  std::deque<TrackedClaim> claims_;
  std::map<std::pair<DeployedPath, std::string>, const TrackedClaim*> by_path_;
  std::vector<TrackedClaim*> open_;

  // This is set when a claim or a mapping has come since the open claims were last looked up.
  bool has_news_ = false;

  // Each file that a job has maps to whether a job has said where it is deployed.
  std::map<std::string, bool, std::less<>> taken_;

  // Jobs have their properties, bundles and coordinators in these folders.
  std::set<std::string, std::less<>> homes_;

  // A mapped folder is deployed with all that is below it. A located one holds an application that
  // has been found by its deployed path.
  std::set<std::string, std::less<>> mapped_folders_;
  std::set<std::string, std::less<>> located_folders_;
};

}  // namespace pwc::frontend::oozie
