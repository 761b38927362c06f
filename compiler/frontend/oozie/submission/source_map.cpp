#include "compiler/frontend/oozie/submission/source_map.h"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "compiler/frontend/oozie/submission/path_text.h"

namespace pwc::frontend::oozie {
namespace {

namespace fs = std::filesystem;

// Where more folders than this may equally hold a file, they are not looked into.
constexpr std::size_t max_folders_tried = 8;

bool applies_to(const DeployedPath& file, const Mapping* mapping) {
  return mapping->prefix.may_share_file_system_with(file);
}

// Only the mappings whose folders are nearest to `base` are followed.
Resolution follow_nearest(const std::vector<const Mapping*>& mappings, std::string_view rest,
                          std::string_view base, const source::FileSystem& file_system) {
  const auto nearness = [&](const Mapping* mapping) {
    return common_folder(text_of_folder(mapping->folder), base).size();
  };
  const Mapping* nearest = *std::ranges::max_element(mappings, {}, nearness);
  if (nearest->folder.empty()) {
    return {.mapping = nearest};
  }

  std::set<fs::path> files;
  for (const Mapping* mapping : mappings) {
    if (nearness(mapping) == nearness(nearest) && !mapping->folder.empty() &&
        (mappings.size() > max_folders_tried || file_system.is_file(mapping->folder / rest))) {
      files.insert(mapping->folder / rest);
    }
  }

  if (files.empty() || (files.size() == 1 && !file_system.is_file(*files.begin()))) {
    return {Resolution::Kind::Missing, nearest->folder / rest, {}, nearest};
  }
  return {files.size() == 1 ? Resolution::Kind::Found : Resolution::Kind::Ambiguous,
          *files.begin(),
          {std::next(files.begin()), files.end()},
          nearest};
}

}  // namespace

SourceMap::SourceMap(const std::vector<project::SourceMapping>& declared,
                     const source::FileSystem& file_system, Budget& budget)
    : file_system_(file_system), budget_(budget) {
  for (const project::SourceMapping& source : declared) {
    const Mapping& mapping =
        mappings_.emplace_back(Mapping{DeployedPath::parse(source.prefix), source.folder});

    Mappings& known = prefixes_[mapping.prefix.path].declared;
    std::erase_if(known, [&](const Mapping* other) {
      return other->prefix.server == mapping.prefix.server && applies_to(mapping.prefix, other);
    });
    known.push_back(&mapping);
  }
}

const Mapping& SourceMap::infer(Mapping mapping) {
  mapping.is_inferred = true;

  // A job that names no file system is on a cluster's, and not in some bucket or on a disk.
  if (mapping.prefix.scheme.empty()) {
    mapping.prefix.scheme = "hdfs";
  }

  Prefix& prefix = prefixes_[mapping.prefix.path];
  const std::string folder(text_of_folder(mapping.folder));

  for (auto [known, end] = prefix.inferred.equal_range(folder); known != end; ++known) {
    if (known->second->prefix == mapping.prefix && known->second->extent == mapping.extent) {
      return *known->second;
    }
  }

  const Mapping& added = mappings_.emplace_back(std::move(mapping));
  if (prefix.inferred.size() == 1) {
    list_names(*prefix.inferred.begin()->second, prefix);
  }
  if (!prefix.inferred.empty()) {
    list_names(added, prefix);
  }

  prefix.inferred.emplace(folder, &added);
  if (added.extent != Mapping::Extent::Shared) {
    prefix.unshared.push_back(&added);
  }
  return added;
}

std::optional<Resolution> SourceMap::find(const DeployedPath& file, std::string_view base,
                                          const Access& access) const {
  std::optional<Resolution> missing;

  for (std::string_view folder = file.path; !folder.empty();) {
    const std::string_view name = name_of(folder);
    folder = parent_of(folder);

    const auto prefix = prefixes_.find(folder);
    if (prefix == prefixes_.end()) {
      continue;
    }

    Mappings mappings = declared_for(file, prefix->second);
    if (mappings.empty()) {
      mappings = inferred_for(file, name, base, prefix->second, access);
    }
    if (mappings.empty()) {
      continue;
    }

    access.budget.spend(cost::record * mappings.size());
    Resolution resolution = follow_nearest(
        mappings, std::string_view(file.path).substr(folder.size() + 1), base, access.file_system);

    // A prefix may be fed by several folders, so what is inferred of another's hides no file.
    const bool is_others_guess = resolution.kind == Resolution::Kind::Missing &&
                                 resolution.is_inferred() &&
                                 !is_within(base, text_of_folder(resolution.mapping->folder));
    if (resolution.kind == Resolution::Kind::Found || (!missing && !is_others_guess)) {
      return resolution;
    }
    if (!missing) {
      missing = std::move(resolution);
    }
  }
  return missing;
}

void SourceMap::list_names(const Mapping& mapping, Prefix& prefix) {
  for (const source::FolderEntry& entry : file_system_.list(mapping.folder).entries) {
    budget_.spend(cost::value);
    prefix.by_name[entry.path.filename()].emplace(text_of_folder(mapping.folder), &mapping);
  }
}

// A mapping that names the file's server comes before one that is for any server.
SourceMap::Mappings SourceMap::declared_for(const DeployedPath& file, const Prefix& prefix) {
  Mappings fitting;

  for (const Mapping* mapping : prefix.declared) {
    if (applies_to(file, mapping) && mapping->prefix.server == file.server) {
      return {mapping};
    }
    if (applies_to(file, mapping)) {
      fitting.push_back(mapping);
    }
  }
  return fitting;
}

// `name` is the first one of the file's path below the prefix.
SourceMap::Mappings SourceMap::inferred_for(const DeployedPath& file, std::string_view name,
                                            std::string_view base, const Prefix& prefix,
                                            const Access& access) {
  const Mapping* should_have = nullptr;

  for (std::string_view folder = base; !folder.empty(); folder = parent_of(folder)) {
    for (auto [entry, end] = prefix.inferred.equal_range(folder); entry != end; ++entry) {
      const Mapping* own = entry->second;
      if (!applies_to(file, own)) {
        continue;
      }

      if (own->extent == Mapping::Extent::Whole || access.file_system.exists(own->folder / name)) {
        return {own};
      }
      if (own->extent == Mapping::Extent::Gathered && should_have == nullptr) {
        should_have = own;
      }
    }
  }

  Mappings others;
  if (const auto holders = prefix.by_name.find(name); holders != prefix.by_name.end()) {
    others = nearest_of(holders->second, file, base, access);
  } else if (prefix.inferred.size() == 1 &&
             access.file_system.exists(prefix.inferred.begin()->second->folder / name)) {
    others = nearest_of(prefix.inferred, file, base, access);
  }
  if (!others.empty()) {
    return others;
  }
  if (should_have != nullptr) {
    return {should_have};
  }

  const auto any = std::ranges::find_if(
      prefix.unshared, [&](const Mapping* mapping) { return applies_to(file, mapping); });
  return any != prefix.unshared.end() ? Mappings{*any} : Mappings();
}

// The mappings come from the innermost folder around `base` that has any. The list stops at one too
// many to be tried.
SourceMap::Mappings SourceMap::nearest_of(const MappingsByFolder& mappings,
                                          const DeployedPath& file, std::string_view base,
                                          const Access& access) {
  for (std::string_view folder = base;; folder = parent_of(folder)) {
    Mappings near;

    for (auto entry = mappings.lower_bound(std::string(folder) + "/");
         entry != mappings.end() && is_within(entry->first, folder) &&
         near.size() <= max_folders_tried;
         ++entry) {
      access.budget.spend(cost::operation);
      if (applies_to(file, entry->second)) {
        near.push_back(entry->second);
      }
    }
    if (!near.empty() || folder.empty()) {
      return near;
    }
  }
}

}  // namespace pwc::frontend::oozie
