// Finds the file of the project that is deployed at a path of the cluster.

#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/frontend/oozie/submission/budget.h"
#include "compiler/ir/text.h"
#include "compiler/project/inputs.h"
#include "compiler/project/settings.h"

namespace pwc::frontend::oozie {

struct Reference {
  std::string_view path;

  // The file that a folder stands for. Empty when the path must name a file.
  std::string_view default_name;

  // The folder of the file that holds the path.
  std::filesystem::path base;

  // Whether it is a properties file's own application, which may simply lie beside it.
  bool is_own = false;
};

struct Location {
  enum class Kind : std::uint8_t {
    Found,
    Missing,  // the project should hold it, at `file`
    Remote
  };

  Kind kind = Kind::Remote;
  std::filesystem::path file;
};

class Locator {
 public:
  Locator(const project::Settings& settings, const project::Inputs& inputs, Budget& budget)
      : settings_(settings), inputs_(inputs), budget_(budget) {}

  Location find(const Reference& reference);

  // Whether a file lies in the project, links followed.
  bool holds(const std::filesystem::path& file) const;

 private:
  std::optional<std::filesystem::path> map_through_sources(std::string_view uri) const;
  std::optional<std::filesystem::path> match_tail(const std::filesystem::path& wanted,
                                                  const std::filesystem::path& base);
  std::optional<std::filesystem::path> find_in_own_folder(const std::filesystem::path& wanted,
                                                          const std::filesystem::path& base) const;
  std::optional<std::filesystem::path> likely_folder(const std::filesystem::path& wanted);
  std::span<const std::string> files_ending_with(std::string_view tail);

  const project::Settings& settings_;
  const project::Inputs& inputs_;
  Budget& budget_;

  // By a folder of the project.
  std::map<std::filesystem::path, std::set<std::filesystem::path>> deployed_at_;

  // Made on first need: all files, sorted by their paths read backwards, and by their names the
  // folders that hold Oozie's.
  std::optional<std::vector<std::string>> files_;
  std::optional<std::map<std::string, std::set<std::filesystem::path>>> folders_by_name_;
};

// A path as far as it tells which file is meant, with `?` for the user's name. Nothing for one that
// changes from run to run.
std::optional<std::string> spelt_for_search(const ir::Text& path);

// Whether a path has neither a scheme nor a leading slash.
bool is_relative(std::string_view path);

// `hdfs` in `hdfs://host/path`. Empty when there is none.
std::string_view scheme_of(std::string_view uri);

bool is_file(const std::filesystem::path& path);

}  // namespace pwc::frontend::oozie
