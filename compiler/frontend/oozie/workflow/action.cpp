#include "compiler/frontend/oozie/workflow/action.h"

#include <algorithm>

#include <fmt/core.h>

#include "compiler/frontend/oozie/el/symbolic.h"
#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/frontend/oozie/submission/secrets.h"

namespace pwc::frontend::oozie::workflow {
namespace {

using FileKind = plan::WorkFile::Kind;

// An element may list several paths, with commas between them.
Words listed_paths(const Words& elements) {
  Words paths = split_words(join_words(elements, ","), ",\n");
  for (ir::Text& path : paths) {
    path = el::trim(std::move(path));
  }

  std::erase(paths, ir::Text());
  return paths;
}

}  // namespace

std::pair<ir::Text, ir::Text> path_and_name(const ir::Text& written) {
  auto [path, name] = cut(written, '#');
  if (name == ir::Text()) {
    name = cut_last(path, '/').second;
  }
  return {path, name};
}

ir::Text Action::text(std::string_view path) const {
  const Words all = texts(path);
  return all.empty() ? ir::Text() : all.front();
}

Words Action::texts(std::string_view path) const {
  Words found;
  for (const EvaluatedText* evaluated : step.all(path)) {
    found.push_back(evaluated->value.text);
  }
  return found;
}

ActionConfiguration& Action::configuration() const {
  if (!configuration_) {
    configuration_ = configuration_of(*this);
  }
  return *configuration_;
}

ir::Text Action::safe_value(const Property& property) const {
  const EvaluatedText evaluated{el::Value::of_string(property.value), property.location,
                                property.sources};
  return without_secret(property.name, evaluated, application.submission).value;
}

Properties Action::for_client(Properties properties) const {
  std::erase_if(properties, [](const Property& property) {
    return property.name.starts_with(launcher_prefix) ||
           property.name.starts_with("oozie.action.sharelib.");
  });

  for (Property& property : properties) {
    property.value = safe_value(property);
  }
  return properties;
}

std::vector<std::pair<std::string, ir::Text>> Action::properties() const {
  std::vector<std::pair<std::string, ir::Text>> known;

  for (std::size_t layer = 0; layer <= configuration().remote_files().size(); ++layer) {
    for (Property& property : for_client(configuration().layer(layer))) {
      known.emplace_back(std::move(property.name), std::move(property.value));
    }
  }
  return known;
}

ir::Text Action::file_system() const {
  const ir::Text name_node = text("name-node");
  return name_node != ir::Text() ? name_node : application.identity.file_system;
}

// The application is on the job's file system, whichever the action works on.
ir::Text Action::deployed(const ir::Text& path) const {
  const Identity& identity = application.identity;
  const ir::Text home = identity.file_system != ir::Text() ? identity.file_system : file_system();

  const ir::Text base = on_file_system_of(home, identity.folder, program);
  return on_file_system_of(home, resolved_in(base, path, program), program);
}

std::optional<std::filesystem::path> Action::find_file(const ir::Text& path) const {
  return application.files.find(path, folder(), application.configuration);
}

std::optional<plan::TextId> Action::content_at(const ir::Text& path) const {
  const std::optional<std::filesystem::path> file = find_file(path);
  return file ? application.files.content_of(*file, application.submission) : std::nullopt;
}

ir::Text Action::put_in_working_folder(const ir::Text& path) {
  const auto [source, name] = path_and_name(path);

  if (const std::optional<plan::TextId> content = content_at(source)) {
    command.add_file(FileKind::Content, name, *content);
    carried_.emplace_back(name, source);
  } else {
    command.add_file(FileKind::Copy, name, deployed(source));
  }
  return name;
}

std::optional<std::filesystem::path> Action::carried_as(const ir::Text& name) const {
  const auto found = std::ranges::find(carried_, name, &decltype(carried_)::value_type::first);
  return found == carried_.end() ? std::nullopt : find_file(found->second);
}

ir::Text Action::stage_file(const ir::Text& path) {
  has_own_files_ = true;
  return put_in_working_folder(path);
}

Words Action::stage_files() {
  Words names;
  for (const ir::Text& path : listed_paths(texts("file"))) {
    names.push_back(stage_file(path));
  }
  return names;
}

Words Action::stage_archives() {
  Words uris;
  for (const ir::Text& path : listed_paths(texts("archive"))) {
    const auto [source, name] = path_and_name(path);
    command.add_file(FileKind::Archive, name, deployed(source));
    uris.push_back(deployed(source) + "#" + name);
  }
  return uris;
}

// Unlike an action's own paths, a relative one is in the user's home on the cluster.
ir::Text Action::library_folder(const ir::Text& path) const {
  const Setting* user = application.configuration.find("user.name");
  const bool is_in_home =
      is_relative_text(path) && user != nullptr && !is_relative_text(application.identity.folder);
  return deployed(is_in_home ? "/user/" + user->value + "/" + path : path);
}

Words Action::stage_libraries(bool tries_deployed_folder) {
  Words names;
  for (const std::filesystem::path& file : application.files.files_in(folder() / "lib")) {
    names.push_back(stage_file("lib/" + file.filename().native()));
  }

  // A checkout seldom holds the jars that its build puts there, whatever else it has.
  if (tries_deployed_folder && !is_relative_text(application.identity.folder)) {
    command.add_file(FileKind::Library, ".", deployed("lib"));
  }

  Words lists{configuration().value_of(fmt::format("{}oozie.libpath", launcher_prefix))};
  if (const Setting* setting = application.configuration.find("oozie.libpath");
      setting != nullptr && setting->is_known) {
    lists.insert(lists.begin(), setting->value);
  }
  for (const ir::Text& path : listed_paths(lists)) {
    command.add_file(FileKind::Library, ".", library_folder(path));
  }

  has_own_files_ = has_own_files_ || has_remote_libraries();
  return names;
}

ir::Text Action::write_file(const ir::Text& name, const ir::Text& content) {
  command.add_file(FileKind::Content, name, content);
  return name;
}

bool Action::has_remote_libraries() const {
  return std::ranges::count(command.invocation.files, FileKind::Library, &plan::WorkFile::kind) > 0;
}

diagnostics::Diagnostic& Action::report(const diagnostics::Rule& rule, source::Location location,
                                        std::string message) const {
  application.loader.budget.spend(cost::record + cost::of_bytes(message.size()));
  return application.loader.context.diagnostics.report(
      rule, location.has_place() ? location : step.work->location, std::move(message));
}

void Action::report_secret_in_arguments() const {
  report(diagnostics::rules::secret_in_arguments, step.work->location,
         fmt::format("`{}` has a secret among its arguments, where every account on the host can "
                     "read it",
                     step.node->name))
      .help("let the program take it from its environment, or from a property of the action");
}

}  // namespace pwc::frontend::oozie::workflow
