// A module is a pom.xml, with what it inherits from the others in the project.

#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <pugixml.hpp>

#include "compiler/project/settings.h"
#include "compiler/source/files.h"

namespace pwc::frontend::oozie::templates {

using Values = std::map<std::string, std::string, std::less<>>;
using Names = std::set<std::string, std::less<>>;

// Each `${name}` in the values is replaced, as deep as it goes. Maven leaves one that has no value.
// A name that refers to itself is dropped.
Values with_names_replaced(const Values& values);

// A file that cannot be read or parsed gives an empty document.
pugi::xml_document read_maven_xml(const std::filesystem::path& file, const source::Files& files);

// The result has the texts of an element's children, as of `<includes>`.
std::vector<std::string> texts_in(pugi::xml_node list);

// These are all the poms of a project.
class Poms {
 public:
  using Pom = std::pair<const std::filesystem::path, pugi::xml_document>;

  void add(const std::filesystem::path& file, pugi::xml_document document);

  // The file must have been added.
  const Pom& at(const std::filesystem::path& file) const { return *by_path_.find(file); }

  // The result is null if the parent is not in the project, or there is none.
  const Pom* parent_of(const Pom& child) const;

 private:
  std::map<std::filesystem::path, pugi::xml_document> by_path_;
  std::multimap<std::string, const Pom*> by_artifact_;
};

class MavenModule {
 public:
  // A section is a `<project>` or one of its profiles.
  struct Section {
    pugi::xml_node node;
    bool is_active = true;
  };

  MavenModule(const std::filesystem::path& pom, const Poms& poms, const project::Settings& settings,
              const source::FileSystem& file_system);

  // A path in a pom may have placeholders, and starts at the module's folder.
  std::filesystem::path path_of(std::string_view written) const;

  std::filesystem::path folder;

  // Later sections override earlier ones, so the outermost parent comes first.
  std::vector<Section> sections;

  // What a parent outside the project sets, and what it filters, is not known.
  bool has_unknown_parent = false;

  // These are as written. The model's values, such as `project.version`, give way to any other.
  Values model;
  Values properties;

  // Only profiles that are not active set these.
  Names other_names;

 private:
  void add_sections(pugi::xml_node project, const project::Settings& settings,
                    const source::FileSystem& file_system);
  void add_model(const std::vector<pugi::xml_node>& lineage);

  // These also have the folders, which only paths may use, since they tell where the sources are
  // checked out.
  Values path_values_;
};

}  // namespace pwc::frontend::oozie::templates
