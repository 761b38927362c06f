// The collector starts a project's jobs, one kind of application at a time: bundles, then
// coordinators, then workflows. Each step claims the applications that the next one looks for.

#pragma once

#include <deque>
#include <filesystem>
#include <optional>
#include <vector>

#include "compiler/frontend/oozie/bundle.h"
#include "compiler/frontend/oozie/coordinator/coordinator.h"
#include "compiler/frontend/oozie/oozie_files.h"

namespace pwc::frontend::oozie {

// A started job stands for one `oozie job -run`, with what that starts.
struct StartedJob {
  StartedJob(DocumentLoader& loader, const std::filesystem::path& first,
             const std::optional<std::filesystem::path>& properties)
      : file(first), submission(loader, properties) {}

  const std::filesystem::path& file;
  Submission submission;

  // A job that starts at a properties file has the kind and the path that the file names.
  const ApplicationKind* kind = nullptr;
  EvaluatedText path;

  // The bundle is kept until its coordinators are started.
  std::optional<Bundle> bundle;

  std::vector<coordinator::StartedCoordinator> coordinators;

  // The workflow is null unless the properties file starts one directly.
  const xml::Element* workflow = nullptr;
  std::string workflow_name;
};

class JobCollector {
 public:
  JobCollector(DocumentLoader& loader, const OozieFiles& files)
      : loader_(loader), files_(files), current_file_(files.first()) {}

  // Jobs are submitted by reading their properties files.
  void submit();

  // The applications of one kind are started if a properties file or a bundle names them.
  void start_named(const ApplicationKind& kind);

  // A bundle or coordinator that nothing starts, here or in the `other` loader, is a job of its
  // own, with the properties beside it.
  void start_the_rest(const ApplicationKind& kind, const DocumentLoader* other = nullptr);

  std::deque<StartedJob>& jobs() { return jobs_; }

  // The current file is the one that starts what was last worked on.
  const std::filesystem::path& current_file() const { return *current_file_; }

 private:
  void submit(const std::filesystem::path& properties);
  const ApplicationKind* kind_named_by(const Submission& submission) const;

  void start(const xml::Element& application, const ApplicationKind& kind, StartedJob& job);
  void add_coordinator(coordinator::StartedCoordinator start, StartedJob& job);

  DocumentLoader& loader_;
  const OozieFiles& files_;
  const std::filesystem::path* current_file_;

  std::deque<StartedJob> jobs_;
};

}  // namespace pwc::frontend::oozie
