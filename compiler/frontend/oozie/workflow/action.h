// An action as the code that lowers its type sees it.

#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/frontend/oozie/workflow/command.h"
#include "compiler/frontend/oozie/workflow/project_files.h"
#include "compiler/frontend/oozie/workflow/step.h"

namespace pwc::frontend::oozie::workflow {

// What the actions of one workflow share.
struct Application {
  Session& session;
  ProjectFiles& files;
  const Configuration& configuration;
  const Identity& identity;
  Submission& submission;
};

// All of the step's values are known. Whatever lowers it throws an Obstacle for what cannot be run.
class Action {
 public:
  using Properties = std::vector<std::pair<std::string, ir::Text>>;

  Action(const Step& node, const Application& owner)
      : step(node),
        application(owner),
        program(owner.session.context.program),
        command(owner.session) {}

  // Of the parts at a path, with no secret spelt out. The first is empty if there is none.
  ir::Text text(std::string_view path) const;
  Words texts(std::string_view path) const;

  bool has(std::string_view child) const { return step.work->find(child) != nullptr; }

  // For words that do not come from the step's parts, whose secrets are out already.
  Words without_secret_values(Words words) const;

  // From `config-default.xml`, the `<job-xml>` files that the project holds, `<global>` and
  // `<configuration>`, without those that are for Oozie itself.
  Properties properties() const;

  // The first of them that is set, or the empty text.
  ir::Text property(std::initializer_list<std::string_view> names) const;

  // Of the paths that have no scheme: its name node, or else the workflow's.
  ir::Text file_system() const;

  // Where a path of the application is deployed.
  ir::Text deployed(const ir::Text& path) const;

  // These lay files in the working folder, and return the names there. `path#name` becomes `name`.
  ir::Text bring(const ir::Text& path);
  Words bring_files();
  Words bring_other_job_xml();

  // The same for `<archive>`, but returns each as `URI#name`.
  Words bring_archives();

  // The application's `lib` folder, and those of `oozie.libpath`.
  void bring_libraries(bool tries_deployed_folder = true);

  // The properties as a Hadoop configuration file.
  void write_configuration(const char* name, const Properties& more = {});

  const Step& step;
  const Application& application;
  ir::Program& program;
  Command command;

 private:
  std::filesystem::path folder() const { return application.session.folder_of(step.work->span); }

  void read_job_xml(const xml::Element* root, Configuration& properties) const;
};

}  // namespace pwc::frontend::oozie::workflow
