#include "compiler/frontend/oozie/templates/maven_resources.h"

#include <algorithm>
#include <span>
#include <utility>

#include <fnmatch.h>

#include "runtime/support/properties.h"
#include "runtime/support/text.h"

namespace pwc::frontend::oozie::templates {
namespace {

using pugi::xml_node;
using Section = MavenModule::Section;

// One run of a plugin has these `<configuration>` elements, and later ones override earlier ones.
using PluginRun = std::vector<xml_node>;

xml_node parameter_of(const PluginRun& run, const char* name) {
  const auto last = std::find_if(run.rbegin(), run.rend(),
                                 [&](xml_node configuration) { return configuration.child(name); });
  return last == run.rend() ? xml_node() : last->child(name);
}

std::vector<xml_node> plugins_in(const Section& section, std::string_view name) {
  const xml_node build = section.node.child("build");
  std::vector<xml_node> plugins;

  for (const xml_node holder : {build.child("pluginManagement"), build}) {
    for (const xml_node plugin : holder.child("plugins").children("plugin")) {
      if (support::trimmed(plugin.child_value("artifactId")) == name) {
        plugins.push_back(plugin);
      }
    }
  }
  return plugins;
}

// `@` stands for both ends, and `${*}` has the name in place of its star.
Filtering::Delimiter delimiter_of(const std::string& written) {
  const std::size_t star = written.find('*');
  if (star == std::string::npos) {
    return {written, written};
  }
  return {written.substr(0, star), written.substr(star + 1)};
}

// Any other placeholder than `${name}`, and an escape, may be text that the job is meant to get.
std::shared_ptr<const Filtering> as_presumed(Filtering filtering) {
  filtering.is_presumed = true;
  filtering.delimiters = {{"${", "}"}};
  filtering.escape.clear();
  return std::make_shared<const Filtering>(std::move(filtering));
}

class ResourceReader {
 public:
  ResourceReader(const MavenModule& module, const project::Settings& settings, source::Files& files)
      : module_(module), settings_(settings), files_(files) {}

  std::vector<FilteredSet> read() {
    std::ranges::copy_if(module_.sections, std::back_inserter(sections_), &Section::is_active);
    add_sets();
    const std::size_t certain = sets_.size();

    // The real build may choose another profile, and nothing is known of a parent that is not here.
    for (const Section& section : module_.sections) {
      if (!section.is_active && section.node.child("build")) {
        sections_.push_back(section);
        add_sets();
        sections_.pop_back();
      }
    }
    if (module_.has_unknown_parent) {
      sets_.push_back({.folder = module_.folder, .filtering = filtering_of({})});
    }

    std::map<const Filtering*, std::shared_ptr<const Filtering>> copies;
    for (FilteredSet& set : std::span(sets_).subspan(certain)) {
      std::shared_ptr<const Filtering>& copy = copies[set.filtering.get()];
      copy = copy ? copy : as_presumed(*set.filtering);
      set.filtering = copy;
    }
    return std::move(sets_);
  }

 private:
  void add_sets() {
    const std::vector<PluginRun> runs = runs_of("maven-resources-plugin");

    // A pom's own list takes the place of its parent's, and a profile adds to it.
    for (const char* list : {"resources", "testResources"}) {
      std::vector<xml_node> lists;
      for (const Section& section : sections_) {
        const xml_node own = section.node.child("build").child(list);
        if (own && std::string_view(section.node.name()) == "project") {
          lists.clear();
        }
        lists.push_back(own);
      }
      for (const xml_node own : lists) {
        add_folders(own, "filtering", runs.front());
      }
    }

    for (const PluginRun& run : runs) {
      add_folders(parameter_of(run, "resources"), "filtering", run);
    }
    for (const PluginRun& run : runs_of("maven-assembly-plugin")) {
      for (const std::filesystem::path& descriptor : descriptors_of(run)) {
        add_assembly(descriptor, run);
      }
    }
  }

  // The first run has what the plugin is given outside its executions, and all the others add to
  // that. The executions that Maven makes by itself have ids such as `default-resources`.
  std::vector<PluginRun> runs_of(std::string_view plugin_name) const {
    PluginRun common;
    std::map<std::string, PluginRun> executions;

    for (const Section& section : sections_) {
      for (const xml_node plugin : plugins_in(section, plugin_name)) {
        common.push_back(plugin.child("configuration"));
        for (const xml_node execution : plugin.child("executions").children()) {
          executions[execution.child_value("id")].push_back(execution.child("configuration"));
        }
      }
    }

    std::vector<PluginRun> runs{common};
    for (const auto& [id, own] : executions) {
      PluginRun& run = id == "default-resources" ? runs.front() : runs.emplace_back(common);
      run.insert(run.end(), own.begin(), own.end());
    }
    return runs;
  }

  std::vector<std::filesystem::path> descriptors_of(const PluginRun& run) const {
    std::vector<std::filesystem::path> descriptors;

    for (const std::string& path : texts_in(parameter_of(run, "descriptors"))) {
      descriptors.push_back(module_.path_of(path));
    }
    if (const xml_node single = parameter_of(run, "descriptor")) {
      descriptors.push_back(module_.path_of(single.text().get()));
    }
    if (const xml_node folder = parameter_of(run, "descriptorSourceDirectory")) {
      const std::vector<std::filesystem::path> below =
          files_like(module_.path_of(folder.text().get()) / "*.xml");
      descriptors.insert(descriptors.end(), below.begin(), below.end());
    }
    return descriptors;
  }

  void add_assembly(const std::filesystem::path& descriptor, const PluginRun& run) {
    const pugi::xml_document assembly = read_maven_xml(descriptor, files_);
    add_contents(assembly.document_element(), run);

    for (const std::string& path :
         texts_in(assembly.document_element().child("componentDescriptors"))) {
      std::filesystem::path component = (descriptor.parent_path() / path).lexically_normal();
      if (!files_.file_system()->is_file(component)) {
        component = module_.path_of(path);
      }
      add_contents(read_maven_xml(component, files_).document_element(), run);
    }
  }

  void add_contents(xml_node assembly, const PluginRun& run) {
    add_folders(assembly.child("fileSets"), "filtered", run);

    for (const xml_node file : assembly.child("files").children()) {
      if (is_true(file.child("filtered"))) {
        const std::filesystem::path source = module_.path_of(file.child_value("source"));
        sets_.push_back({source.parent_path(), {source.filename()}, {}, filtering_of(run)});
      }
    }
  }

  void add_folders(xml_node list, const char* flag, const PluginRun& run) {
    for (const xml_node set : list.children()) {
      if (!is_true(set.child(flag))) {
        continue;
      }

      FilteredSet& added = sets_.emplace_back(FilteredSet{
          module_.path_of(set.child_value("directory")), texts_in(set.child("includes")),
          texts_in(set.child("excludes")), filtering_of(run)});
      for (const std::string& extension : texts_in(set.child("nonFilteredFileExtensions"))) {
        added.excludes.push_back("**/*." + extension);
      }
    }
  }

  // The flag may itself be a property.
  bool is_true(xml_node flag) const {
    return flag && module_.path_of(flag.text().get()).filename() == "true";
  }

  std::shared_ptr<const Filtering> filtering_of(const PluginRun& run) {
    std::shared_ptr<Filtering>& filtering = filterings_[run];
    if (filtering) {
      return filtering;
    }

    filtering = std::make_shared<Filtering>(Filtering{
        .escape = std::string(support::trimmed(parameter_of(run, "escapeString").text().get())),
        .unfiltered_extensions = texts_in(parameter_of(run, "nonFilteredFileExtensions")),
        .other_names = module_.other_names});
    add_values(run, *filtering);

    const std::vector<std::string> own = texts_in(parameter_of(run, "delimiters"));
    if (own.empty() || parameter_of(run, "useDefaultDelimiters").text().as_bool(true)) {
      filtering->delimiters = {{"${", "}"}, {"@", "@"}};
    }
    for (const std::string& written : own) {
      // Maven has replaced the names in its own settings before it reads them.
      const auto property = written.starts_with("${") && written.ends_with('}')
                                ? filtering->values.find(written.substr(2, written.size() - 3))
                                : filtering->values.end();
      const Filtering::Delimiter delimiter =
          delimiter_of(property != filtering->values.end() ? property->second : written);

      if (!delimiter.opening.empty() && !delimiter.closing.empty()) {
        filtering->delimiters.push_back(delimiter);
      }
    }
    return filtering;
  }

  // The model gives way to the filter files, and those to the properties.
  void add_values(const PluginRun& run, Filtering& filtering) {
    Values values = module_.model;

    read_files(parameter_of(run, "filters"), true, values, filtering.other_names);
    for (const Section& section : module_.sections) {
      read_files(section.node.child("build").child("filters"), section.is_active, values,
                 filtering.other_names);
    }

    for (const auto& [name, value] : module_.properties) {
      values[name] = value;
    }
    for (const PluginRun& reading : runs_of("properties-maven-plugin")) {
      read_files(parameter_of(reading, "files"), true, values, filtering.other_names);
    }

    // Oozie is given these too, and can fill in any name without a dot that the build lacks.
    const auto is_builds = [&](const std::string& name) {
      return values.contains(name) || filtering.other_names.contains(name) ||
             name.starts_with("env.") || name == "user.name";
    };
    for (const auto& [name, value] : settings_.properties) {
      if (is_builds(name) || is_dotted_name(name)) {
        values[name] = value;
      }
    }
    for (const auto& [name, value] : settings_.default_properties) {
      if (is_builds(name)) {
        values.try_emplace(name, value);
      } else if (is_dotted_name(name)) {
        values.emplace(name, value);
        filtering.project_defaults.insert(name);
      }
    }
    filtering.values = with_names_replaced(values);
  }

  // A path such as `filters/${env}.properties` may be that of any file like it.
  void read_files(xml_node list, bool is_active, Values& values, Names& other_names) {
    for (const std::string& written : texts_in(list)) {
      const std::filesystem::path path = module_.path_of(written);
      const bool is_certain = is_active && path.native().find("${") == std::string::npos;

      for (const std::filesystem::path& file : files_like(path)) {
        for (auto& [name, value] : support::parse_properties(files_[files_.load(file)].text)) {
          if (is_certain) {
            values[name] = std::move(value);
          } else {
            other_names.insert(name);
          }
        }
      }
    }
  }

  // Each `*` or placeholder in the path stands for any part of a name.
  std::vector<std::filesystem::path> files_like(const std::filesystem::path& path) const {
    const source::FileSystem& file_system = *files_.file_system();
    std::vector<std::filesystem::path> found{""};

    for (const std::filesystem::path& part : path) {
      std::string pattern = part;
      if (const std::size_t open = pattern.find("${"); open != std::string::npos) {
        pattern = pattern.substr(0, open) + "*" + pattern.substr(pattern.rfind('}') + 1);
      }

      for (const std::filesystem::path& folder : std::exchange(found, {})) {
        if (pattern.find('*') == std::string::npos) {
          found.push_back(folder / part);
          continue;
        }
        for (const source::FolderEntry& entry : file_system.list(folder).entries) {
          if (::fnmatch(pattern.c_str(), entry.path.filename().c_str(), 0) == 0) {
            found.push_back(entry.path);
          }
        }
      }
    }

    std::erase_if(found, [&](const auto& file) { return !file_system.is_file(file); });
    return found;
  }

  const MavenModule& module_;
  const project::Settings& settings_;
  source::Files& files_;

  // These are the sections that are taken to be active.
  std::vector<Section> sections_;

  std::map<PluginRun, std::shared_ptr<Filtering>> filterings_;
  std::vector<FilteredSet> sets_;
};

}  // namespace

std::vector<FilteredSet> filtered_sets_of(const MavenModule& module,
                                          const project::Settings& settings, source::Files& files) {
  return ResourceReader(module, settings, files).read();
}

}  // namespace pwc::frontend::oozie::templates
