#include "compiler/frontend/oozie/submission/deployment/source_map.h"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "compiler/frontend/oozie/submission/deployment/path_text.h"

namespace pwc::frontend::oozie {
namespace {

namespace fs = std::filesystem;

bool applies_to(const DeployedPath& file, const Mapping* mapping) {
  return mapping->prefix.may_share_file_system_with(file);
}

bool has_entry(const fs::path& folder, std::string_view name) {
  std::error_code ignored;
  return fs::exists(folder / name, ignored);
}

const Mapping* first_unshared(const std::vector<const Mapping*>& mappings,
                              const DeployedPath& file) {
  const auto first = std::ranges::find_if(mappings, [&](const Mapping* mapping) {
    return mapping->extent != Mapping::Extent::Shared && applies_to(file, mapping);
  });
  return first == mappings.end() ? nullptr : *first;
}

// Follows the mappings whose folders are nearest to `base`.
Location follow_nearest(const std::vector<const Mapping*>& mappings, std::string_view rest,
                        std::string_view base) {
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
        is_file(mapping->folder / rest)) {
      files.insert(mapping->folder / rest);
    }
  }

  if (files.empty()) {
    return {Location::Kind::Missing, nearest->folder / rest, {}, nearest};
  }
  return {files.size() == 1 ? Location::Kind::Found : Location::Kind::Ambiguous,
          *files.begin(),
          {std::next(files.begin()), files.end()},
          nearest};
}

}  // namespace

SourceMap::SourceMap(const std::vector<project::SourceMapping>& declared, Budget& budget)
    : budget_(budget) {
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

  if (prefix.by_folder.size() == 1 && !prefix.by_folder.contains(folder)) {
    for (const Mapping* first : prefix.by_folder.begin()->second) {
      list_names(*first, prefix);
    }
  }

  Mappings& known = prefix.by_folder[folder];
  for (const Mapping* other : known) {
    if (other->prefix == mapping.prefix && other->extent == mapping.extent) {
      return *other;
    }
  }

  const Mapping& added = mappings_.emplace_back(std::move(mapping));
  known.push_back(&added);
  if (added.extent != Mapping::Extent::Shared) {
    prefix.unshared.push_back(&added);
  }
  if (prefix.by_folder.size() > 1) {
    list_names(added, prefix);
  }
  return added;
}

std::optional<Location> SourceMap::find(const DeployedPath& file, std::string_view base) const {
  for (std::string_view folder = file.path; !folder.empty();) {
    const std::string_view name = name_of(folder);
    folder = parent_of(folder);

    const auto prefix = prefixes_.find(folder);
    if (prefix == prefixes_.end()) {
      continue;
    }

    Mappings mappings = declared_for(file, prefix->second);
    if (mappings.empty()) {
      mappings = inferred_for(file, name, base, prefix->second);
    }
    if (!mappings.empty()) {
      budget_.spend(cost::record * mappings.size());
      return follow_nearest(mappings, std::string_view(file.path).substr(folder.size() + 1), base);
    }
  }
  return std::nullopt;
}

void SourceMap::list_names(const Mapping& mapping, Prefix& prefix) {
  std::error_code ignored;

  for (const auto& entry : fs::directory_iterator(mapping.folder, ignored)) {
    budget_.spend(cost::value);
    prefix.by_name[entry.path().filename()].push_back(&mapping);
  }
}

// One that names the file's server comes before one that is for any server.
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
                                            std::string_view base, const Prefix& prefix) const {
  // Those whose folders may have the name.
  const auto hopeful_in = [&](const MappingsByText& mappings, std::string_view key) {
    Mappings hopeful;
    if (const auto found = mappings.find(key); found != mappings.end()) {
      budget_.spend(found->second.size());
      std::ranges::copy_if(found->second, std::back_inserter(hopeful), [&](const Mapping* one) {
        return applies_to(file, one) &&
               (one->extent == Mapping::Extent::Whole || has_entry(one->folder, name));
      });
    }
    return hopeful;
  };

  const Mapping* should_have = nullptr;
  for (std::string_view folder = base; !folder.empty(); folder = parent_of(folder)) {
    if (Mappings own = hopeful_in(prefix.by_folder, folder); !own.empty()) {
      return own;
    }
    if (const auto own = prefix.by_folder.find(folder);
        own != prefix.by_folder.end() && should_have == nullptr) {
      should_have = first_unshared(own->second, file);
    }
  }

  Mappings others = prefix.by_folder.size() == 1
                        ? hopeful_in(prefix.by_folder, prefix.by_folder.begin()->first)
                        : hopeful_in(prefix.by_name, name);
  if (!others.empty()) {
    return others;
  }

  should_have = should_have != nullptr ? should_have : first_unshared(prefix.unshared, file);
  return should_have != nullptr ? Mappings{should_have} : Mappings();
}

}  // namespace pwc::frontend::oozie
