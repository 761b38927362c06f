// Deployed paths are mapped to sources by prefix, and by nothing else.

#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/frontend/oozie/submission/budget.h"
#include "compiler/frontend/oozie/submission/resolution.h"
#include "compiler/project/settings.h"
#include "compiler/source/file_system.h"

namespace pwc::frontend::oozie {

// Whoever looks for a file does so on their own file system and budget.
struct Access {
  const source::FileSystem& file_system;
  Budget& budget;
};

class SourceMap {
 public:
  // Of two mappings of one prefix, however it is spelt, the later counts.
  SourceMap(const std::vector<project::SourceMapping>& declared,
            const source::FileSystem& file_system, Budget& budget);

  // An inferred mapping is added unless it is there already. The reference stays valid.
  const Mapping& infer(Mapping mapping);

  // Under the longest prefix that covers the file. Nothing when none does. Several folders may be
  // deployed to one prefix, as two copies of a tree are, and then the one at `base` counts.
  std::optional<Resolution> find(const DeployedPath& file, std::string_view base,
                                 const Access& access) const;

 private:
  using Mappings = std::vector<const Mapping*>;
  using MappingsByFolder = std::multimap<std::string, const Mapping*, std::less<>>;

  struct Prefix {
    Mappings declared;

    // The inferred mappings are kept three ways: all of them, those that are not shared, and by
    // each name in their folders. The last is kept only where there are several.
    MappingsByFolder inferred;
    Mappings unshared;
    std::map<std::string, MappingsByFolder, std::less<>> by_name;
  };

  void list_names(const Mapping& mapping, Prefix& prefix);

  static Mappings declared_for(const DeployedPath& file, const Prefix& prefix);
  static Mappings inferred_for(const DeployedPath& file, std::string_view name,
                               std::string_view base, const Prefix& prefix, const Access& access);
  static Mappings nearest_of(const MappingsByFolder& mappings, const DeployedPath& file,
                             std::string_view base, const Access& access);

  const source::FileSystem& file_system_;
  Budget& budget_;
  std::deque<Mapping> mappings_;

  // The key is the prefix's path alone.
  std::map<std::string, Prefix, std::less<>> prefixes_;
};

}  // namespace pwc::frontend::oozie
