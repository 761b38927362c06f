#include "compiler/frontend/oozie/templates/maven_module.h"

#include <algorithm>
#include <optional>
#include <utility>

#include <absl/strings/str_replace.h>

#include "runtime/support/text.h"

namespace pwc::frontend::oozie::templates {
namespace {

namespace fs = std::filesystem;

// Values that each name another twice would double with each step.
constexpr std::size_t max_value_size = 1 << 16;
constexpr std::size_t max_value_depth = 100;

constexpr std::size_t max_parents = 100;

class NameReplacer {
 public:
  explicit NameReplacer(const Values& values) : values_(values) {}

  std::string replace_in(std::string_view text, std::size_t depth = 0) {
    std::string result;

    while (text.find("${") != text.npos && text.find('}', text.find("${")) != text.npos) {
      result += support::take_until(text, "${");
      const std::string_view name = support::take_until(text, "}");

      const std::optional<std::string>& value = value_of(name, depth + 1);
      const bool fits = value && result.size() + value->size() <= max_value_size;
      result += fits ? *value : "${" + std::string(name) + "}";
    }
    return result.append(text);
  }

  // A name has no value while its own is being worked out.
  const std::optional<std::string>& value_of(std::string_view name, std::size_t depth = 0) {
    const auto [entry, is_new] = known_.try_emplace(std::string(name));
    const auto written = values_.find(name);

    if (is_new && written != values_.end() && depth < max_value_depth) {
      std::string value = replace_in(written->second, depth);
      if (value.find("${" + entry->first + "}") == std::string::npos) {
        entry->second = std::move(value);
      }
    }
    return entry->second;
  }

 private:
  const Values& values_;
  std::map<std::string, std::optional<std::string>> known_;
};

std::string text_of(pugi::xml_node node) {
  return std::string(support::trimmed(node.text().get()));
}

std::string artifact_of(const Poms::Pom& pom) {
  return text_of(pom.second.child("project").child("artifactId"));
}

// In both the name and the value, a leading `!` asks for the opposite.
bool has_property(pugi::xml_node condition, const project::Settings& settings) {
  const std::string name = text_of(condition.child("name"));
  const std::string value = text_of(condition.child("value"));
  const auto given = settings.properties.find(name.substr(name.starts_with('!') ? 1 : 0));
  const bool is_given = given != settings.properties.end();

  if (value.empty()) {
    return is_given != name.starts_with('!');
  }
  const bool is_negated = value.starts_with('!');
  return (is_given && given->second == value.substr(is_negated ? 1 : 0)) != is_negated;
}

// A profile that depends on the machine of the build is not active.
bool is_activated(pugi::xml_node profile, const fs::path& folder, const project::Settings& settings,
                  const source::FileSystem& file_system) {
  if (std::ranges::count(settings.maven_profiles, text_of(profile.child("id"))) > 0) {
    return true;
  }

  const pugi::xml_node activation = profile.child("activation");
  const pugi::xml_node property = activation.child("property");
  const pugi::xml_node file = activation.child("file").first_child();
  if (activation.child("jdk") || activation.child("os") || (!property && !file)) {
    return false;
  }

  const fs::path path = folder / absl::StrReplaceAll(text_of(file), {{"${basedir}", "."},
                                                                     {"${project.basedir}", "."}});
  const bool must_exist = std::string_view(file.name()) == "exists";
  return (!property || has_property(property, settings)) &&
         (!file || (file_system.is_within_boundary(path.lexically_normal()) &&
                    file_system.exists(path.lexically_normal()) == must_exist));
}

}  // namespace

Values with_names_replaced(const Values& values) {
  NameReplacer replacer(values);
  Values replaced;

  for (const auto& [name, written] : values) {
    if (const std::optional<std::string>& value = replacer.value_of(name)) {
      replaced.emplace(name, *value);
    }
  }
  return replaced;
}

pugi::xml_document read_maven_xml(const fs::path& file, const source::Files& files) {
  const std::string bytes = files.read_bytes(file, source::max_file_size).value_or("");

  pugi::xml_document document;
  if (!document.load_buffer(bytes.data(), bytes.size())) {
    document.reset();
  }
  return document;
}

std::vector<std::string> texts_in(pugi::xml_node list) {
  std::vector<std::string> texts;
  for (const pugi::xml_node item : list.children()) {
    texts.push_back(text_of(item));
  }
  return texts;
}

void Poms::add(const fs::path& file, pugi::xml_document document) {
  const Pom& added = *by_path_.emplace(file, std::move(document)).first;
  by_artifact_.emplace(artifact_of(added), &added);
}

// Maven looks at `<relativePath>` first, and then among the modules that are built together.
const Poms::Pom* Poms::parent_of(const Pom& child) const {
  const pugi::xml_node named = child.second.child("project").child("parent");
  if (!named) {
    return nullptr;
  }

  const std::string artifact = text_of(named.child("artifactId"));
  const fs::path path =
      (child.first.parent_path() / named.child("relativePath").text().as_string(".."))
          .lexically_normal();
  const auto near = by_path_.find(path.extension() == ".xml" ? path : path / "pom.xml");
  if (near != by_path_.end() && &*near != &child && artifact_of(*near) == artifact) {
    return &*near;
  }

  for (auto [entry, end] = by_artifact_.equal_range(artifact); entry != end; ++entry) {
    if (entry->second != &child) {
      return entry->second;
    }
  }
  return nullptr;
}

MavenModule::MavenModule(const fs::path& pom, const Poms& poms, const project::Settings& settings,
                         const source::FileSystem& file_system)
    : folder(pom.parent_path()) {
  std::vector<pugi::xml_node> lineage;
  std::string to_parent = "project.";

  for (const Poms::Pom* next = &poms.at(pom); next != nullptr && lineage.size() < max_parents;
       next = poms.parent_of(*next)) {
    lineage.insert(lineage.begin(), next->second.child("project"));
    path_values_[to_parent + "basedir"] = next->first.parent_path();
    path_values_["maven.multiModuleProjectDirectory"] = next->first.parent_path();
    path_values_["session.executionRootDirectory"] = next->first.parent_path();
    to_parent += "parent.";
  }
  has_unknown_parent = !lineage.front() || !lineage.front().child("parent").empty();

  add_model(lineage);
  for (const pugi::xml_node project : lineage) {
    add_sections(project, settings, file_system);
  }

  path_values_["basedir"] = folder;
  path_values_["project.build.directory"] = folder / "target";
  path_values_.insert(settings.properties.begin(), settings.properties.end());
  path_values_.insert(properties.begin(), properties.end());
  path_values_.insert(model.begin(), model.end());
  path_values_.insert(settings.default_properties.begin(), settings.default_properties.end());
}

fs::path MavenModule::path_of(std::string_view written) const {
  std::string spelt = NameReplacer(path_values_).replace_in(support::trimmed(written));
  std::ranges::replace(spelt, '\\', '/');

  const fs::path path = (folder / spelt).lexically_normal();
  return path.has_filename() ? path : path.parent_path();
}

// The profiles that are active by default give way to any other of the same pom.
void MavenModule::add_sections(pugi::xml_node project, const project::Settings& settings,
                               const source::FileSystem& file_system) {
  std::vector<Section> own{{project}};
  bool has_activated = false;

  for (const pugi::xml_node profile : project.child("profiles").children("profile")) {
    own.push_back({profile, is_activated(profile, folder, settings, file_system)});
    has_activated |= own.back().is_active;
  }

  for (Section& section : own) {
    section.is_active |=
        !has_activated &&
        text_of(section.node.child("activation").child("activeByDefault")) == "true";

    for (const pugi::xml_node property : section.node.child("properties").children()) {
      if (section.is_active) {
        properties[property.name()] = text_of(property);
      } else {
        other_names.emplace(property.name());
      }
    }
    sections.push_back(section);
  }
}

// Maven takes `project.version` also as `pom.version`, and as `version`.
void MavenModule::add_model(const std::vector<pugi::xml_node>& lineage) {
  Values fields;

  for (const pugi::xml_node project : lineage) {
    fields.erase("name");
    fields["packaging"] = "jar";
    fields.try_emplace("build.finalName", "${project.artifactId}-${project.version}");

    for (const char* inherited : {"groupId", "version"}) {
      if (const pugi::xml_node field = project.child("parent").child(inherited)) {
        fields[inherited] = text_of(field);
      }
    }
    for (const char* path : {"groupId", "artifactId", "version", "packaging", "name", "description",
                             "url", "inceptionYear", "parent/groupId", "parent/artifactId",
                             "parent/version", "organization/name", "build/finalName"}) {
      if (const pugi::xml_node field = project.first_element_by_path(path)) {
        fields[absl::StrReplaceAll(path, {{"/", "."}})] = text_of(field);
      }
    }
  }

  for (const auto& [name, value] : fields) {
    if (!value.empty()) {
      model[name] = model["pom." + name] = model["project." + name] = value;
    }
  }
  model.try_emplace("project.name", "${project.artifactId}");
}

}  // namespace pwc::frontend::oozie::templates
