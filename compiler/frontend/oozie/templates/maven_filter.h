#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/frontend/oozie/templates/filled_text.h"
#include "compiler/frontend/oozie/templates/maven_module.h"

namespace pwc::frontend::oozie::templates {

// This is how one run of a plugin fills in the files that it copies.
struct Filtering {
  struct Delimiter {
    std::string opening;
    std::string closing;
  };

  std::vector<Delimiter> delimiters;

  // This keeps a placeholder that follows it from being filled in. There is none by default.
  std::string escape;

  std::vector<std::string> unfiltered_extensions;

  Values values;

  // The build has these names, but gives them values only in other profiles.
  Names other_names;

  // The build does not have these names, and a job's own value would override the one here.
  Names project_defaults;

  // Only a parent outside the project, or a profile that is not active, may filter in this way.
  bool is_presumed = false;

  // A placeholder stays as it is unless its name is wanted and has a value.
  std::vector<Replacement> replacements_in(
      std::string_view text, const std::function<bool(std::string_view)>& is_wanted) const;

  // The name is one that only a build can give a value, and this one does not.
  bool lacks(std::string_view name) const {
    return other_names.contains(name) && !values.contains(name);
  }
};

// This is a `<resource>` of a pom, or a `<fileSet>` of an assembly, whose files are filtered.
struct FilteredSet {
  std::filesystem::path folder;

  // The patterns are Ant's, and start at the folder. Without any, all files are included.
  std::vector<std::string> includes;
  std::vector<std::string> excludes;

  std::shared_ptr<const Filtering> filtering;

  // The file must be below the folder.
  bool holds(const std::filesystem::path& file) const;
};

// Oozie's expressions would read such a name as a member of a variable, and fail.
bool is_dotted_name(std::string_view name);

}  // namespace pwc::frontend::oozie::templates
