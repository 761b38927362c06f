// Many repositories keep Oozie's files as templates, which Maven or a deploy script fills in. They
// are read as they would be deployed.

#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/frontend/oozie/templates/filled_text.h"
#include "compiler/project/settings.h"
#include "compiler/secrets/found.h"
#include "compiler/source/files.h"

namespace pwc::frontend::oozie::templates {

struct FilteredSet;
struct Filtering;

enum class Role : std::uint8_t {
  // In a bundle, coordinator, workflow or file of datasets, `${a.b}` would be an error.
  Application,

  // In a properties file or a `<configuration>`, Oozie itself fills in any `${name}`.
  Properties,

  // This is any file that an action brings.
  Script
};

// Any number of threads may use this at once.
class Templates {
 public:
  // The poms are all those of the project.
  Templates(const std::vector<std::filesystem::path>& poms, const project::Settings& settings,
            const source::Files& files);

  // Each file gets Maven's values. Oozie's own files also get those of the settings for tokens.
  void fill(FilledText& filled, const std::filesystem::path& file, Role role) const;

  // This is null unless the settings give the name a value.
  const std::string* given(std::string_view name) const;

  bool is_filtered(const std::filesystem::path& file) const {
    return filtering_of(file) != nullptr;
  }

  // This says whether Maven would fill the name into the file, if another profile were active.
  bool lacks(const std::filesystem::path& file, std::string_view name) const;

  // These are the secrets that have been filled into `filled`, which is made of `written`. Once
  // they stand there, nothing else may show what they are.
  secrets::Finds secrets_in(std::string_view filled, std::string_view written) const;

  // These poms are not well formed, so nothing is known of the files in their folders.
  const std::vector<std::filesystem::path>& broken_poms() const { return broken_poms_; }

  // Whatever is made of a filled text depends on these.
  const source::ReadRecord& reads() const { return reads_; }

 private:
  const Filtering* filtering_of(const std::filesystem::path& file) const;
  void fill_tokens(FilledText& filled, bool is_xml) const;

  std::map<std::string, std::string, std::less<>> given_;

  // These are the keys of `given_` that are tokens.
  std::vector<std::string> tokens_;

  // The key is the folder of a set.
  std::multimap<std::string, std::shared_ptr<const FilteredSet>, std::less<>> sets_;

  // These are the names and values of all the secrets that may be filled in.
  std::set<std::pair<std::string, std::string>> secrets_;

  std::vector<std::filesystem::path> broken_poms_;
  source::ReadRecord reads_;
};

}  // namespace pwc::frontend::oozie::templates
