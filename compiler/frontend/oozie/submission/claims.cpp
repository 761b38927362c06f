#include "compiler/frontend/oozie/submission/claims.h"

#include <algorithm>
#include <functional>
#include <iterator>

#include "compiler/frontend/oozie/submission/folder_names.h"
#include "compiler/frontend/oozie/submission/path_text.h"
#include "runtime/support/near_match.h"

namespace pwc::frontend::oozie {
namespace {

// Of the files that fit a path equally, a finding names this many.
constexpr std::size_t max_rivals = 4;

std::string child_of(std::string_view folder, std::string_view name) {
  return std::string(folder).append("/").append(name);
}

bool is_slip_for(std::string_view name, std::string_view meant) {
  return support::near_match(name, {std::string(meant)}).has_value();
}

// Many teams deploy into `/apps`, and a user keeps many things at home.
bool is_shared_prefix(std::string_view prefix) {
  return depth_of(prefix) <= 1 || parent_of(prefix) == "/user";
}

bool has_default_name(const Claim& claim) {
  return name_of(claim.file.path) == claim.kind->default_name;
}

bool may_be_gathered_from_elsewhere(const Claim& claim, const Resolution& mapped) {
  return mapped.kind == Resolution::Kind::Missing && !has_default_name(claim) &&
         mapped.mapping->extent == Mapping::Extent::Gathered;
}

}  // namespace

std::string Claims::TrackedClaim::file_beside() const {
  return child_of(base, name_of(file.path));
}

void Claims::add(Claim claim) {
  homes_.insert(claim.base);

  const auto [entry, is_new] = by_path_.try_emplace({claim.file, claim.base});
  if (!is_new) {
    return;
  }

  TrackedClaim& added = claims_.emplace_back(TrackedClaim{std::move(claim)});
  entry->second = &added;
  open_.push_back(&added);
  has_news_ = true;

  added.longest_tail = tree_.files_of(added.kind).longest_tail(added.file.path);
  if (const std::string beside = added.file_beside(); file_system_.is_file(beside)) {
    added.tail_beside = shared_tail(added.file.path, beside, tree_.top());
  }
}

void Claims::add_local(std::string_view file, std::string_view base) {
  homes_.emplace(base);
  taken_.emplace(file, false);
}

void Claims::settle(const ApplicationKind& kind) {
  // The plainest claims count as soon as they are known, whatever their kind.
  grant_beside(nullptr);

  std::set<std::size_t, std::greater<>> lengths;
  for (const TrackedClaim* claim : open_) {
    if (claim->kind == &kind && claim->longest_tail > 1) {
      lengths.insert(claim->longest_tail);
    }
  }
  for (const std::size_t length : lengths) {
    grant_by_tail(kind, length);
  }

  grant_beside(&kind);
  grant_in_job_folder(kind);
  grant_by_tail(kind, 1);

  find_slips(kind);
  std::erase_if(open_, [&](const TrackedClaim* claim) { return claim->kind == &kind; });
}

const Resolution* Claims::verdict(const DeployedPath& file, std::string_view base) const {
  const auto found = by_path_.find({file, std::string(base)});
  const bool has_one = found != by_path_.end() && found->second->verdict.has_value();
  return has_one ? &found->second->verdict.value() : nullptr;
}

// The claims that the mappings answer are closed.
void Claims::follow_mappings() {
  std::erase_if(open_, std::mem_fn(&TrackedClaim::is_closed));
  if (!std::exchange(has_news_, false)) {
    return;
  }

  for (TrackedClaim* claim : open_) {
    std::optional<Resolution> mapped = map_.find(claim->file, claim->base, {file_system_, budget_});

    if (!mapped || may_be_gathered_from_elsewhere(*claim, *mapped)) {
      continue;
    }

    if (mapped->kind == Resolution::Kind::Missing && mapped->is_inferred()) {
      claim->missing = std::move(mapped);
    } else {
      close(*claim, std::move(*mapped));
    }
  }
  std::erase_if(open_, std::mem_fn(&TrackedClaim::is_closed));
}

// With no kind, a claim is granted only where the folder's name is in the path too, and no file is
// more like it.
void Claims::grant_beside(const ApplicationKind* kind) {
  follow_mappings();
  std::vector<Pick> picks;

  for (TrackedClaim* claim : open_) {
    const bool is_plain = claim->tail_beside > 1 && claim->tail_beside >= claim->longest_tail;
    if ((kind == nullptr ? is_plain : claim->kind == kind) && may_take_beside(*claim)) {
      picks.push_back({claim, claim->file_beside()});
    }
  }

  if (kind != nullptr) {
    refuse_contested(picks);
  }
  for (const Pick& pick : picks) {
    grant(pick);
  }
}

void Claims::grant_by_tail(const ApplicationKind& kind, std::size_t length) {
  follow_mappings();
  std::map<std::size_t, std::vector<Pick>> by_depth;
  std::vector<Pick> picks;
  FreeFiles known;

  for (TrackedClaim* claim : open_) {
    if (claim->kind != &kind || claim->longest_tail != length || claim->missing || claim->verdict) {
      continue;
    }
    if (std::optional<std::string> file = pick_by_tail(*claim, known)) {
      picks.push_back({claim, std::move(*file)});
    }
  }

  if (length == 1) {
    refuse_contested(picks);
  }
  for (Pick& pick : picks) {
    by_depth[depth_of(pick.claim->file.path)].push_back(std::move(pick));
  }

  // A shorter path gives a wider mapping, and a longer path under that has to follow it.
  for (auto& [depth, group] : by_depth) {
    std::erase_if(group, [&](const Pick& pick) {
      const std::optional<Resolution> mapped =
          map_.find(pick.claim->file, pick.claim->base, {file_system_, budget_});
      return mapped && !may_be_gathered_from_elsewhere(*pick.claim, *mapped);
    });
    std::erase_if(group, [&](const Pick& pick) {
      if (seems_anothers(pick)) {
        pick.claim->verdict = Resolution{Resolution::Kind::Doubtful, pick.file};
      }
      return pick.claim->verdict.has_value();
    });
    for (const Pick& pick : group) {
      grant(pick);
    }
  }
}

// A job may keep its workflow apart from its coordinator, as in `sales/app` or `sales/wf`. Such
// folders also come and go when it is deployed.
void Claims::grant_in_job_folder(const ApplicationKind& kind) {
  follow_mappings();
  std::map<std::pair<std::string_view, std::string_view>, std::vector<std::string_view>> known;
  std::vector<Pick> picks;

  for (TrackedClaim* claim : open_) {
    const bool says_little = &kind == &workflow_kind && has_default_name(*claim) &&
                             claim->longest_tail == 1 && claim->tail_beside == 0;
    if (claim->kind != &kind || claim->verdict || !(claim->missing || says_little)) {
      continue;
    }

    const std::string_view own = job_folder_of(claim->base, tree_.top());
    if (claim->missing &&
        job_folder_of(parent_of(claim->missing->file.native()), tree_.top()) != own) {
      continue;
    }

    const std::string_view name = tail_of(claim->file.path, 1);
    const auto [entry, is_new] = known.try_emplace({own, name});
    if (is_new) {
      entry->second = files_of_job(kind, name, own);
    }

    const std::vector<std::string_view> files =
        entry->second.empty() && claim->missing ? files_in_namesakes(*claim, own) : entry->second;
    if (files.size() == 1 && !taken_.contains(files.front())) {
      picks.push_back({claim, std::string(files.front())});
    }
  }

  refuse_contested(picks);
  for (const Pick& pick : picks) {
    grant(pick);
  }
}

// A path that nothing fits is still no remote one, if it is a slip for one of the job's own.
void Claims::find_slips(const ApplicationKind& kind) {
  follow_mappings();

  for (TrackedClaim* claim : open_) {
    if (claim->kind != &kind || claim->missing || claim->verdict) {
      continue;
    }

    const std::string_view path = claim->file.path;
    const std::string meant = child_of(parent_of(path), kind.default_name);
    const std::string_view alike = tree_.lookalike(meant, &kind, claim->base);
    const bool misspells_name = is_slip_for(name_of(path), kind.default_name);
    const bool names_own_folder =
        !has_default_name(*claim) && shared_tail(path, claim->file_beside(), tree_.top()) > 1;

    std::string file;
    if (misspells_own_folder(*claim)) {
      file = std::string(parent_of(claim->base)).append(tail_of(path, 2));
    } else if (misspells_name && !alike.empty()) {
      file = child_of(parent_of(alike), name_of(path));
    } else if (claim->tail_beside == 0 &&
               (names_own_folder || (misspells_name && file_system_.is_file(child_of(
                                                           claim->base, kind.default_name))))) {
      file = claim->file_beside();
    }

    if (!file.empty() && !file_system_.is_file(file)) {
      claim->verdict = Resolution{Resolution::Kind::Missing, file};
    }
  }
}

bool Claims::may_take_beside(const TrackedClaim& claim) const {
  if (claim.tail_beside == 0 || claim.verdict || misspells_own_folder(claim)) {
    return false;
  }

  // A folder may be deployed under a name of its own amid the others, unless it has a place
  // already.
  if (claim.missing && (located_folders_.contains(claim.base) ||
                        is_within(claim.missing->file.native(), claim.base))) {
    return false;
  }

  // Properties files in one folder may each start a copy of it, as for tests and for production.
  const auto taken = taken_.find(claim.file_beside());
  return taken == taken_.end() ||
         (claim.is_from_properties && (claim.tail_beside > 1 || !taken->second));
}

// A claim that is in doubt gets a verdict instead of a file.
std::optional<std::string> Claims::pick_by_tail(TrackedClaim& claim, FreeFiles& known) {
  std::vector<std::string_view> files = nearest_free_files(claim, known);

  // Most workflows are named `workflow.xml`, and one that no job has is most often a sub-workflow.
  if (claim.longest_tail == 1 && claim.kind == &workflow_kind && has_default_name(claim)) {
    const bool is_only_one = claim.is_from_properties && tree_.files_of(claim.kind).size() == 1;
    std::erase_if(files, [&](std::string_view file) {
      return !is_only_one && parent_of(file) != parent_of(claim.base);
    });
  }
  if (files.empty() || misspells_own_folder(claim)) {
    return std::nullopt;
  }

  const std::string beside = claim.file_beside();
  if (may_take_beside(claim) && std::ranges::count(files, beside) == 0) {
    files.push_back(beside);
  }
  if (files.size() > 1) {
    claim.verdict = Resolution{
        Resolution::Kind::Ambiguous, files.front(), {std::next(files.begin()), files.end()}};
    return std::nullopt;
  }

  // `sales/purge` is not `users/purge` in a project that has both `sales` and `users`.
  const std::string_view differing = without_tail(files.front(), claim.longest_tail);
  const std::string_view named = without_tail(claim.file.path, claim.longest_tail);
  const std::string sibling = child_of(parent_of(differing), name_of(named));

  if (differing.size() > tree_.top().size() && !named.empty() && file_system_.is_folder(sibling)) {
    claim.verdict = Resolution{Resolution::Kind::Missing,
                               sibling + std::string(tail_of(claim.file.path, claim.longest_tail))};
    return std::nullopt;
  }
  return std::string(files.front());
}

// The files have the claim's longest tail, and lie in the innermost folder around it that has any.
std::vector<std::string_view> Claims::nearest_free_files(const TrackedClaim& claim,
                                                         FreeFiles& known) const {
  const std::string_view tail = tail_of(claim.file.path, claim.longest_tail);
  const bool says_little = claim.longest_tail == 1 && has_default_name(claim);

  for (std::string_view folder = claim.base;; folder = parent_of(folder)) {
    const bool is_own = folder == claim.base && !says_little;
    const auto [entry, is_new] = known.try_emplace({tail, folder, is_own});
    std::vector<std::string_view>& files = entry->second;

    if (is_new) {
      const auto all = tree_.files_of(claim.kind).files_with(tail, folder);
      budget_.spend(cost::value * all.size());

      for (const std::string_view file : all) {
        if (files.size() < max_rivals && is_free(file, claim.longest_tail, folder, is_own)) {
          files.push_back(file);
        }
      }
    }
    if (!files.empty() || is_within(tree_.top(), folder)) {
      return files;
    }
  }
}

// A file is free if no other job has a better claim to it. `shared` holds both it and the claimant.
bool Claims::is_free(std::string_view file, std::size_t tail, std::string_view shared,
                     bool is_own) const {
  if (taken_.contains(file)) {
    return false;
  }

  // A path to a file in another job's folder has to name that folder.
  for (std::string_view folder = parent_of(file); folder.size() > shared.size();
       folder = parent_of(folder)) {
    if (homes_.contains(folder) && folder.size() <= without_tail(file, tail).size()) {
      return false;
    }
    if (homes_.contains(folder)) {
      break;
    }
  }

  // A file in a mapped folder is deployed at another path than this one.
  for (std::string_view folder = file; !is_own && !folder.empty(); folder = parent_of(folder)) {
    if (mapped_folders_.contains(folder)) {
      return false;
    }
  }
  return true;
}

// A folder that is deployed under another name is taken for that only while nothing says otherwise.
bool Claims::misspells_own_folder(const TrackedClaim& claim) const {
  const bool has_place = claim.missing || located_folders_.contains(claim.base);
  const std::string_view named = name_of(parent_of(claim.file.path));

  return has_place && claim.tail_beside == 1 && claim.base.size() > tree_.top().size() &&
         is_slip_for(named, name_of(claim.base)) && !is_variant_of(named, name_of(claim.base));
}

// A file seems another job's if it lies outside the job's own folder, in one of another name than
// the path has.
bool Claims::seems_anothers(const Pick& pick) const {
  const TrackedClaim& claim = *pick.claim;
  const std::string_view path = claim.file.path;
  const std::string_view named = without_tail(path, claim.longest_tail);
  const std::string_view differing = without_tail(pick.file, claim.longest_tail);
  const std::string_view names = differing.substr(common_folder(differing, claim.base).size());

  const bool conflicts = has_name_foreign_to(names, path) && has_name_foreign_to(named, names);
  if (!conflicts) {
    return false;
  }

  // A job may have a folder in each of several trees, as `timers/sales` and `defs/sales`.
  const std::string_view own = job_folder_of(claim.base, tree_.top());
  if (own.size() > tree_.top().size()) {
    const std::string_view way = std::string_view(pick.file).substr(tree_.top().size());
    return !is_within(pick.file, own) && way.find(child_of(tail_of(own, 1), "")) == way.npos;
  }

  // The claimant is in no job's folder, so it may speak for any.
  if (claim.longest_tail == 1 || claim.base == tree_.top()) {
    return false;
  }
  if (!claim.is_from_properties) {
    return true;
  }

  // `/apps/finance/purge` is not `users/purge` if that is known to be at `/apps/users/purge`.
  DeployedPath sibling = claim.file;
  sibling.path = std::string(parent_of(named)).append(tail_of(pick.file, claim.longest_tail + 1));
  const std::optional<Resolution> mapped = map_.find(sibling, claim.base, {file_system_, budget_});
  return mapped && mapped->file == pick.file;
}

// A file counts if it is the job's own, and in no folder of a part of the job.
std::vector<std::string_view> Claims::files_of_job(const ApplicationKind& kind,
                                                   std::string_view tail,
                                                   std::string_view job_folder) const {
  const auto below = tree_.files_of(&kind).files_with(tail, job_folder);
  budget_.spend(cost::value * below.size());

  std::vector<std::string_view> files;
  std::ranges::copy_if(below, std::back_inserter(files), [&](std::string_view file) {
    return job_folder_of(parent_of(file), tree_.top()) == job_folder;
  });
  return files;
}

// The trees of a project may each hold one kind of file, as with `coordinators/sales` and
// `workflows/sales`, and be deployed into one.
std::vector<std::string_view> Claims::files_in_namesakes(const TrackedClaim& claim,
                                                         std::string_view job_folder) const {
  if (job_folder.size() <= tree_.top().size() ||
      name_of(parent_of(claim.file.path)) != name_of(job_folder)) {
    return {};
  }

  const std::string_view trees = job_folder_of(parent_of(job_folder), tree_.top());
  const auto below = tree_.files_of(claim.kind).files_with(tail_of(claim.file.path, 2), trees);
  budget_.spend(cost::value * below.size());

  std::vector<std::string_view> files;
  std::ranges::copy_if(below, std::back_inserter(files), [&](std::string_view file) {
    return job_folder_of(without_tail(file, 2), tree_.top()) == trees;
  });
  return files;
}

// Where paths through folders of different names fit one file by its name alone, at most one of
// them is right.
void Claims::refuse_contested(std::vector<Pick>& picks) const {
  std::map<std::string, std::set<std::string_view>> folder_names;
  for (const Pick& pick : picks) {
    folder_names[pick.file].insert(name_of(parent_of(pick.claim->file.path)));
  }

  std::erase_if(picks, [&](const Pick& pick) {
    TrackedClaim& claim = *pick.claim;
    const bool is_own =
        job_folder_of(parent_of(pick.file), tree_.top()) == job_folder_of(claim.base, tree_.top());

    // A job's folder may be deployed several times, as for tests and for production.
    const bool is_copy = claim.is_from_properties || (claim.missing && claim.tail_beside == 0);
    if ((is_own && is_copy) || folder_names[pick.file].size() == 1) {
      return false;
    }

    claim.verdict = Resolution{Resolution::Kind::Ambiguous, pick.file};
    return true;
  });
}

// The mapping is what is left of both paths without the tail that they share.
void Claims::grant(const Pick& pick) {
  TrackedClaim& claim = *pick.claim;
  std::size_t tail = shared_tail(claim.file.path, pick.file, tree_.top());
  while (tail > 1 && !tree_.has_folder(without_tail(pick.file, tail))) {
    --tail;
  }

  const std::string_view folder = without_tail(pick.file, tail);
  Mapping mapping{claim.file, folder.empty() ? "/" : folder};
  mapping.prefix.path = without_tail(claim.file.path, tail);

  const bool may_be_gathered = tail == 1 && !has_default_name(claim);
  const bool joins_job_folder =
      claim.missing &&
      (claim.tail_beside == 0 || is_within(claim.missing->file.native(), claim.base));
  if (joins_job_folder ||
      ((tail > 1 || may_be_gathered) && is_shared_prefix(mapping.prefix.path))) {
    mapping.extent = Mapping::Extent::Shared;
  } else if (may_be_gathered) {
    mapping.extent = Mapping::Extent::Gathered;
  }

  const bool is_whole = mapping.extent == Mapping::Extent::Whole;
  mapped_folders_.emplace(is_whole ? folder : without_tail(pick.file, tail - 1));

  has_news_ = true;
  close(claim, {Resolution::Kind::Found, pick.file, {}, &map_.infer(std::move(mapping))});
}

void Claims::close(TrackedClaim& claim, Resolution verdict) {
  if (verdict.kind == Resolution::Kind::Found) {
    taken_[verdict.file] = true;
    located_folders_.emplace(parent_of(verdict.file.native()));
  }

  claim.verdict = std::move(verdict);
  claim.is_closed = true;
}

}  // namespace pwc::frontend::oozie
