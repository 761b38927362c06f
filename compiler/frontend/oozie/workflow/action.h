// The code that lowers each type of action sees the action through this class.

#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/frontend/oozie/workflow/action_configuration.h"
#include "compiler/frontend/oozie/workflow/command.h"
#include "compiler/frontend/oozie/workflow/options.h"
#include "compiler/frontend/oozie/workflow/project_files.h"
#include "compiler/frontend/oozie/workflow/step.h"

namespace pwc::frontend::oozie::workflow {

// The actions of one workflow share a context.
struct ActionContext {
  DocumentLoader& loader;
  ProjectFiles& files;
  const Configuration& configuration;
  const Identity& identity;
  Submission& submission;
};

// All of the step's values are known. Whatever lowers it throws an Obstacle for what cannot be run.
class Action {
 public:
  Action(const Step& node, const ActionContext& owner)
      : step(node),
        application(owner),
        program(owner.loader.context.program),
        command(owner.loader) {}

  // These give the parts at a path, with no secret spelt out. `text` is empty if there is none.
  ir::Text text(std::string_view path) const;
  Words texts(std::string_view path) const;

  bool has(std::string_view child) const { return step.work->find(child) != nullptr; }

  ir::Text id() const { return application.identity.id + "@" + step.node->name; }

  // The configuration is read on first need. What lowers the action may add to it.
  ActionConfiguration& configuration() const;

  // A safe value spells out no secret. Only a property that a client gets may ask for a secret's
  // variable.
  ir::Text safe_value(const Property& property) const;

  // The values are made safe, and the properties that only tell Oozie how to launch the client go.
  Properties for_client(Properties properties) const;

  // `for_client` is applied to all the properties that are known before the run.
  std::vector<std::pair<std::string, ir::Text>> properties() const;

  // Paths that have no scheme are on the action's name node, or else on the workflow's.
  ir::Text file_system() const;

  // The result is where a path of the application is deployed.
  ir::Text deployed(const ir::Text& path) const;

  // A path of the application may name a file of the project.
  std::optional<std::filesystem::path> find_file(const ir::Text& path) const;

  // A file that is carried travels in the plan.
  bool can_carry(const ir::Text& path) const { return content_at(path).has_value(); }

  // The result is the file of the project that the action has brought under this name.
  std::optional<std::filesystem::path> carried_as(const ir::Text& name) const;

  // These put files in the working folder, and return the names there. `path#name` becomes `name`.
  ir::Text stage_file(const ir::Text& path);

  ir::Text stage_script() { return put_in_working_folder(text("script")); }

  Words stage_files();

  // Each `<archive>` is staged likewise, but is returned as `URI#name`.
  Words stage_archives();

  // The libraries are the application's `lib` folder and all of `oozie.libpath`. The names that are
  // known are returned.
  Words stage_libraries(bool tries_deployed_folder = true);

  // The name of a file that pwc makes starts with `pwc-`, which keeps it from a job's tasks.
  ir::Text write_file(const ir::Text& name, const ir::Text& content);

  // This holds if the action has brought any file but its script, or may do so in a run.
  bool has_own_files() const { return has_own_files_; }

  bool has_remote_libraries() const;

  // The finding is placed at the action itself if the location has no place.
  diagnostics::Diagnostic& report(const diagnostics::Rule& rule, source::Location location,
                                  std::string message) const;

  void report_secret_in_arguments() const;

  const Step& step;
  const ActionContext& application;
  ir::Program& program;
  Command command;

 private:
  std::filesystem::path folder() const { return application.loader.folder_of(step.work->location); }

  std::optional<plan::TextId> content_at(const ir::Text& path) const;
  ir::Text put_in_working_folder(const ir::Text& path);
  ir::Text library_folder(const ir::Text& path) const;

  mutable std::optional<ActionConfiguration> configuration_;
  bool has_own_files_ = false;

  // Each name in the working folder is paired with its path.
  std::vector<std::pair<ir::Text, ir::Text>> carried_;
};

// A `<file>` or the like gives a path, and a name in the working folder.
std::pair<ir::Text, ir::Text> path_and_name(const ir::Text& written);

}  // namespace pwc::frontend::oozie::workflow
