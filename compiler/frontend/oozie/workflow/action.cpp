#include "compiler/frontend/oozie/workflow/action.h"

#include <algorithm>

#include "compiler/frontend/oozie/el/symbolic.h"
#include "compiler/frontend/oozie/submission/secrets.h"
#include "runtime/plan/calls.h"

namespace pwc::frontend::oozie::workflow {
namespace {

using FileKind = plan::WorkFile::Kind;

// The path, and the name in the working folder.
std::pair<ir::Text, ir::Text> path_and_name(const ir::Text& written) {
  auto [path, name] = cut(written, '#');
  if (name == ir::Text()) {
    name = cut_last(path, '/').second;
  }
  return {path, name};
}

// Hadoop and Hive have variables of their own in such files, which stay.
ir::Text with_job_properties(ir::Text text, const Application& application) {
  for (Placeholder next = find_placeholder(text.literal()); next.is_found();) {
    const Setting* setting = application.configuration.find(next.name);
    if (setting != nullptr && setting->is_known) {
      text = el::splice(text, next.begin, next.end, setting->value);
      next.end = next.begin + setting->value.literal().size();
      application.session.budget.spend(cost::of_text(text));
    }
    next = find_placeholder(text.literal(), next.end);
  }
  return text;
}

}  // namespace

ir::Text Action::text(std::string_view path) const {
  const Words all = texts(path);
  return all.empty() ? ir::Text() : all.front();
}

Words Action::texts(std::string_view path) const {
  Words found;
  for (const Written* written : step.all(path)) {
    found.push_back(written->value.text);
  }
  return found;
}

Words Action::without_secret_values(Words words) const {
  return without_secrets(std::move(words), step.work->span, application.submission);
}

Action::Properties Action::properties() const {
  Configuration layered;
  read_job_xml(application.session.defaults_beside(step.work->span, workflow_kind), layered);
  for (const ir::Text& path : texts("job-xml")) {
    if (const auto file = application.files.find(path, folder())) {
      read_job_xml(application.session.document(*file), layered);
    }
  }

  for (const Part& part : step.parts) {
    if (part.path.starts_with(configuration_prefix)) {
      layered.set(part.path.substr(configuration_prefix.size()), part.written.as_setting());
    }
  }

  Properties properties;
  for (const auto& [name, setting] : layered.settings()) {
    if (!name.starts_with("oozie.")) {
      properties.emplace_back(name, without_secret(name, setting, application.submission).value);
    }
  }
  return properties;
}

void Action::read_job_xml(const xml::Element* root, Configuration& properties) const {
  if (root == nullptr) {
    return;
  }

  for (const xml::Element* property : root->all("property")) {
    const xml::Text& value = (*property)["value"].text;
    application.session.budget.spend(cost::value + cost::of_bytes(value.value.size()));
    properties.set((*property)["name"].text.value,
                   {with_job_properties(value.value, application), value.span});
  }
}

ir::Text Action::property(std::initializer_list<std::string_view> names) const {
  for (const auto& [name, value] : properties()) {
    if (std::ranges::find(names, name) != names.end()) {
      return value;
    }
  }
  return {};
}

ir::Text Action::file_system() const {
  const ir::Text name_node = text("name-node");
  return name_node != ir::Text() ? name_node : application.identity.file_system;
}

ir::Text Action::deployed(const ir::Text& path) const {
  const ir::Text base = on_file_system_of(file_system(), application.identity.folder, program);
  return on_file_system_of(file_system(), resolved_in(base, path, program), program);
}

ir::Text Action::bring(const ir::Text& path) {
  const auto [source, name] = path_and_name(path);
  const std::optional<std::filesystem::path> file = application.files.find(source, folder());

  if (const auto content =
          file ? application.files.content_of(*file, application.submission) : std::nullopt) {
    command.add_file(FileKind::Content, name, *content);
  } else {
    command.add_file(FileKind::Copy, name, deployed(source));
  }
  return name;
}

// An element may list several, with commas between them.
Words Action::bring_files() {
  Words names;
  for (const ir::Text& path : split_words(join_words(texts("file"), ","), ",\n")) {
    names.push_back(bring(el::trim(path)));
  }
  return names;
}

Words Action::bring_other_job_xml() {
  Words names;
  for (const ir::Text& path : texts("job-xml")) {
    if (!application.files.find(path, folder())) {
      names.push_back(bring(path));
    }
  }
  return names;
}

Words Action::bring_archives() {
  Words uris;
  for (const ir::Text& path : split_words(join_words(texts("archive"), ","), ",\n")) {
    const auto [source, name] = path_and_name(el::trim(path));
    command.add_file(FileKind::Archive, name, deployed(source));
    uris.push_back(deployed(source) + "#" + name);
  }
  return uris;
}

void Action::bring_libraries(bool tries_deployed_folder) {
  const std::vector<std::filesystem::path> own = application.files.files_in(folder() / "lib");
  for (const std::filesystem::path& file : own) {
    bring("lib/" + file.filename().native());
  }

  // A checkout seldom holds the jars that its build puts there.
  if (tries_deployed_folder && own.empty() && !is_relative_text(application.identity.folder)) {
    command.add_file(FileKind::Library, ".", deployed("lib"));
  }

  ir::Text paths = text("configuration/oozie.launcher.oozie.libpath");
  if (const Setting* setting = application.configuration.find("oozie.libpath");
      setting != nullptr && setting->is_known) {
    paths.append_literal(",").append(setting->value);
  }
  for (const ir::Text& path : split_words(paths, ", \n")) {
    command.add_file(FileKind::Library, ".", deployed(path));
  }
}

void Action::write_configuration(const char* name, const Properties& more) {
  const auto xml = [&](const ir::Text& text) {
    return escaped(plan::Function::XmlText, text, program);
  };

  ir::Text content = "<configuration xmlns:xi=\"http://www.w3.org/2001/XInclude\">\n";
  for (const ir::Text& other : bring_other_job_xml()) {
    content.append("  <xi:include href=\"" + escaped(plan::Function::UrlEncode, other, program) +
                   "\"/>\n");
  }

  for (const Properties& group : {properties(), more}) {
    for (const auto& [key, value] : group) {
      content.append("  <property><name>" + xml(key) + "</name><value>" + xml(value) +
                     "</value></property>\n");
    }
  }
  command.add_file(FileKind::Content, name, content + "</configuration>\n");
}

}  // namespace pwc::frontend::oozie::workflow
