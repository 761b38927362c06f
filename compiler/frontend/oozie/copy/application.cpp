#include "compiler/frontend/oozie/copy/application.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "compiler/diagnostics/rules.h"
#include "compiler/frontend/oozie/copy/secrets.h"
#include "compiler/frontend/oozie/submission/application_reader.h"
#include "compiler/frontend/oozie/submission/secrets.h"
#include "compiler/ir/without_holes.h"

namespace pwc::frontend::oozie::copy {
namespace {

namespace fs = std::filesystem;

// No job may call this many workflows and defaults. An excess has been reported where it matters.
constexpr std::size_t max_documents = 10'002;

// No setting lets a run go this deep.
constexpr std::size_t max_nesting = 200;

bool names_files(const std::string& element) {
  return element == "file" || element == "archive" || element == "script" || element == "job-xml";
}

// Each call of a sub-workflow gets a folder below its caller's, since the properties of the call
// decide which files it names.
class FolderBuilder {
 public:
  explicit FolderBuilder(Submission& submission)
      : submission_(submission), loader_(submission.loader) {}

  void add(const xml::Element& workflow, Configuration configuration, const std::string& place) {
    apply_defaults(submission_, workflow, workflow_kind, configuration);
    const Visit visit{configuration, loader_.folder_of(workflow.location), place};

    const std::size_t index = folder.documents.size();
    folder.documents.emplace_back();
    callers_.push_back(&workflow);

    ir::Markup root = markup_of(workflow);
    relocate(workflow, root, visit, "");
    add_neighbours(visit);

    callers_.pop_back();
    folder.documents[index] = {place + "workflow.xml", std::move(root), line_of(workflow)};
  }

  ir::WorkflowFolder folder;

 private:
  struct Visit {
    const Configuration& configuration;
    fs::path source_folder;

    // The place is empty, or ends with a slash.
    std::string place;
  };

  std::string line_of(const xml::Element& element) const {
    return fmt::format(
        "{}:{}", loader_.shown_path(loader_.path_of(element.location)),
        loader_.context.files[element.location.file].position(element.location.begin).line);
  }

  EvaluatedText evaluate(const xml::Text& text, const Visit& visit) {
    const auto functions = [&](const el::Call& call) {
      const Setting* path = visit.configuration.find(workflow_kind.path_property);
      return call.name == "wf:appPath" && path != nullptr && path->is_known
                 ? el::Value::of_string(path->value)
                 : el::Value();
    };

    // The text's mistakes have been reported, at the level that its node gives them.
    ApplicationReader reader(submission_, visit.configuration);
    reader.held_back.emplace();
    return reader.evaluate(text, el::Phase::Workflow, functions);
  }

  // The paths below `element` are pointed at the copies of what they name.
  void relocate(const xml::Element& element, ir::Markup& copy, const Visit& visit,
                const std::string& action) {
    for (std::size_t index = 0; index < element.children.size(); ++index) {
      const xml::Element& child = element.children[index];
      ir::Markup& child_copy = copy.children[index];
      loader_.budget.spend(cost::value + cost::of_bytes(child.text.value.size()));
      refuse_hidden_in_attributes(loader_.context, child);

      if (element.name == "sub-workflow" && child.name == "app-path") {
        add_sub_workflow(element, child_copy.text, visit, action);
      } else if (names_files(child.name)) {
        add_named_files(child, child_copy.text, visit);
      } else {
        relocate(child, child_copy, visit,
                 child.name == "action" ? child.attribute("name").value : action);
      }
    }
  }

  void add_sub_workflow(const xml::Element& call, std::string& path_text, const Visit& visit,
                        const std::string& action) {
    const EvaluatedText path = evaluate(call["app-path"].text, visit);
    const Resolution resolution = loader_.locate(reference_to(
        path.word(), workflow_kind.default_name, visit.source_folder, visit.configuration));
    if (!path.value.text.is_constant() || resolution.kind != Resolution::Kind::Found ||
        folder.documents.size() > max_documents) {
      return;
    }

    const xml::Element* workflow = loader_.document(resolution.file);
    if (workflow == nullptr || workflow->name != workflow_kind.root) {
      return;
    }

    const auto caller = std::ranges::find(callers_, workflow);
    if (caller == callers_.end() && callers_.size() > max_nesting) {
      return;
    }

    // A recursion goes back to the copy that is under way.
    path_text = "${wf:appPath()}";
    if (caller != callers_.end()) {
      std::for_each(caller + 1, callers_.end(), [&](const auto*) { path_text += "/.."; });
      return;
    }

    Configuration passed = passed_on(call, visit);
    passed.set(std::string(workflow_kind.path_property), path.as_setting());
    path_text += "/sub-" + action;
    add(*workflow, std::move(passed), fmt::format("{}sub-{}/", visit.place, action));
  }

  Configuration passed_on(const xml::Element& call, const Visit& visit) {
    Configuration passed;
    if (call.find("propagate-configuration") != nullptr || visit.configuration.is_open()) {
      passed = visit.configuration;
    } else if (const Setting* user = visit.configuration.find("user.name")) {
      passed.set("user.name", *user);
    }

    for (const xml::Element* holder : {&(*callers_.back())["global"], &call}) {
      for (const xml::Element& property : (*holder)["configuration"].children) {
        passed.set(evaluate(property["name"].text, visit).word(),
                   evaluate(property["value"].text, visit).as_setting());
      }
    }
    return passed;
  }

  // The text is a list of `path` or `path#name`.
  void add_named_files(const xml::Element& element, std::string& text, const Visit& visit) {
    const EvaluatedText list = evaluate(element.text, visit);
    if (!list.value.text.is_constant() || list.word().empty()) {
      return;
    }

    std::vector<std::string> items = absl::StrSplit(list.word(), ',');
    for (std::string& item : items) {
      const std::string path = item.substr(0, item.find('#'));
      item.replace(0, path.size(), add_named_file(path, visit));
    }

    if (std::string moved = absl::StrJoin(items, ","); moved != list.word()) {
      text = std::move(moved);
    }
  }

  // The result is the path by which the copied workflow finds the file.
  std::string add_named_file(const std::string& path, const Visit& visit) {
    const Resolution resolution =
        loader_.locate(reference_to(path, "", visit.source_folder, visit.configuration));
    const fs::path normal = fs::path(path).lexically_normal();
    const bool is_inside = is_relative(path) && !normal.native().starts_with("../");

    if (resolution.kind != Resolution::Kind::Found) {
      if (is_relative(path) && path.find('?') == std::string::npos) {
        folder.absent_files.insert(visit.place + path);
      }
      return path;
    }
    if (is_inside && normal != workflow_kind.default_name) {
      add_own_file(visit.place + normal.native(), resolution.file);
      return path;
    }

    // The name stays, since an action finds the file by it.
    const auto [entry, is_new] = outside_files_.try_emplace(resolution.file, outside_files_.size());
    std::string moved =
        fmt::format("shared-{}/{}", entry->second + 1, resolution.file.filename().native());
    if (add_file(visit.place + moved, resolution.file)) {
      return moved;
    }

    if (is_relative(path)) {
      folder.absent_files.insert(visit.place + path);
    }
    return path;
  }

  // Oozie takes these files without being told.
  void add_neighbours(const Visit& visit) {
    if (const xml::Element* root =
            loader_.defaults_beside(callers_.back()->location, workflow_kind)) {
      ir::Markup defaults{"configuration"};
      for (const xml::Element* property : loader_.properties_in(*root)) {
        defaults.children.push_back(markup_of(*property));
      }
      folder.documents.push_back({visit.place + std::string(workflow_kind.defaults_file),
                                  std::move(defaults), line_of(*root)});
    }

    const source::FileSystem& file_system = loader_.context.file_system();
    for (const source::FolderEntry& entry : file_system.list(visit.source_folder / "lib").entries) {
      if (file_system.is_file(entry.path) && file_system.is_within_boundary(entry.path)) {
        add_own_file(visit.place + "lib/" + entry.path.filename().native(), entry.path);
      }
    }
  }

  void add_own_file(const std::string& path, const fs::path& file) {
    if (!add_file(path, file)) {
      folder.absent_files.insert(path);
    }
  }

  // The result is false for a file that has a secret in it, and so stays where it is.
  bool add_file(const std::string& path, const fs::path& file) {
    const std::optional<std::string> bytes = loader_.context.files.read_bytes(file);
    if (!bytes) {
      loader_.context.diagnostics.report(
          diagnostics::rules::unreadable_file, callers_.back()->location,
          fmt::format("cannot read `{}`, which this workflow needs", loader_.shown_path(file)));
    }

    templates::FilledText deployed(bytes ? std::string_view(*bytes) : "", source::FileId::None);
    loader_.caches.templates.fill(deployed, file, templates::Role::Script);

    std::optional<std::string> copied =
        bytes_to_copy(loader_.context.secrets.names, file, std::string(deployed.text()));
    if (!copied ||
        (bytes && !loader_.caches.templates.secrets_in(deployed.text(), *bytes).empty())) {
      return false;
    }

    folder.files[path] = std::move(*copied);
    return true;
  }

  Submission& submission_;
  DocumentLoader& loader_;
  std::vector<const xml::Element*> callers_;
  std::map<fs::path, std::size_t> outside_files_;
};

ir::Markup markup_within(const xml::Element& element, std::string_view parent_space) {
  ir::Markup markup{
      .name = element.name, .text = element.text.value, .location = element.text.location};
  if (element.space != parent_space) {
    markup.space = element.space;
  }

  for (const xml::Attribute& attribute : element.attributes) {
    markup.attributes.emplace_back(attribute.name, attribute.text.value);
  }
  for (const xml::Element& child : element.children) {
    markup.children.push_back(markup_within(child, element.space));
  }
  return markup;
}

}  // namespace

// A coordinator's parts go into a coordinator of another version.
ir::Markup markup_of(const xml::Element& element) {
  return markup_within(element,
                       element.space.starts_with("uri:oozie:coordinator:") ? element.space : "");
}

ir::OozieApplication application_of(const xml::Element& root, const Configuration& properties,
                                    WorkflowStart start, Submission& submission,
                                    std::vector<ir::Markup>& others) {
  FolderBuilder builder(submission);
  if (start.workflow != nullptr) {
    builder.add(*start.workflow, std::move(start.configuration), "");
  }

  ir::OozieApplication application{.location = root.location, .folder = std::move(builder.folder)};
  for (const auto& [name, setting] : properties.settings()) {
    if (holds_secret(setting.value)) {
      application.secrets[name] =
          submission.loader.context.program.texts().render(setting.value, {});
    } else if (!submission.loader.context.secrets.left_out_at(setting.location).empty()) {
      // Only the action that uses the property has shown that it holds a secret.
      application.secrets[name] =
          fmt::format("{} {}", submission.loader.path_of(setting.location).native(), name);
    } else if (setting.is_known &&
               std::ranges::count(application_kinds, name, &ApplicationKind::path_property) == 0) {
      application.properties[name] = ir::without_holes(setting.value);
    }
  }

  withhold_secrets(submission.loader.context, application, others);
  return application;
}

void add_workflow_job(const xml::Element& workflow, Submission& submission) {
  const DocumentLoader& loader = submission.loader;
  if (!loader.context.environment.keeps_oozie_sources) {
    return;
  }

  const bool is_started = submission.start.has_place();
  fs::path file = loader.path_of(workflow.location);
  const Configuration& properties = submission.configuration;
  std::vector<ir::Markup> no_others;

  loader.context.program.oozie_sources().workflows.push_back(
      {is_started ? submission.name_of_file() : loader.shown_path(file.replace_extension()),
       is_started,
       application_of(workflow, properties, {&workflow, properties}, submission, no_others)});
}

}  // namespace pwc::frontend::oozie::copy
