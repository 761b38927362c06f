#include "compiler/frontend/oozie/oozie.h"

#include <map>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "compiler/diagnostics/rules.h"
#include "compiler/frontend/oozie/coordinator/coordinator.h"
#include "compiler/frontend/oozie/copy/application.h"
#include "compiler/frontend/oozie/job_collector.h"
#include "compiler/frontend/oozie/oozie_files.h"
#include "compiler/frontend/oozie/own_defaults.h"
#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/frontend/oozie/unchosen_jobs.h"

namespace pwc::frontend::oozie {
namespace {

namespace fs = std::filesystem;

// In the order in which jobs come to them.
std::vector<source::FileId> xml_files_of(const OozieFiles& found, source::Files& files) {
  std::vector<source::FileId> ids;

  for (const auto* kind :
       {&found.bundles, &found.coordinators, &found.datasets, &found.workflows}) {
    for (const fs::path& file : *kind) {
      ids.push_back(files.load(file));
    }
  }
  return ids;
}

ProjectTree::Files files_by_kind(const OozieFiles& chosen, const OozieFiles& unchosen) {
  ProjectTree::Files files;

  for (const OozieFiles* part : {&chosen, &unchosen}) {
    const auto add = [&](const ApplicationKind* kind, const std::vector<fs::path>& more) {
      files[kind].insert(files[kind].end(), more.begin(), more.end());
    };
    add(&bundle_kind, part->bundles);
    add(&coordinator_kind, part->coordinators);
    add(&workflow_kind, part->workflows);
    add(nullptr, part->datasets);
  }
  return files;
}

// All the Oozie jobs of a project. They are started first, and compiled once all names are known.
class Estate {
 public:
  Estate(const Context& context, OozieFiles files, ir::OozieSources* copies)
      : files_(std::move(files)),
        unchosen_(context),
        locator_(context.settings, context.inputs, context.file_system(),
                 files_by_kind(files_, unchosen_.files()), budget_),
        loader_(context, budget_, locator_, xml_files_of(files_, context.files)),
        workflows_(loader_),
        collector_(loader_, files_) {
    loader_.copies = copies;
  }

  void compile() {
    budget_.allow_for_sources(files_.bytes + unchosen_.files().bytes);

    try {
      start_all();
      compile_all();
    } catch (const Budget::Exhausted&) {
      report_exhaustion();
    }
    loader_.report_inferred_sources();
  }

 private:
  // Each kind of application names the next, and is looked for once every job has named its own.
  void start_all() {
    collector_.submit();
    unchosen_.submit(locator_);

    for (const ApplicationKind* kind : application_kinds) {
      locator_.settle(*kind);
      collector_.start_named(*kind);
      collector_.start_the_rest(*kind);
      unchosen_.start(*kind, loader_);
    }
  }

  void compile_all() {
    for (const auto& [workflow, submission] : collector_.workflows()) {
      current_file_ = &loader_.path_of(submission->start);
      workflows_.check(*workflow, submission->configuration, *submission);
      copy::add_workflow_job(*workflow, *submission);

      if (exports_project_defaults()) {
        keep_own_defaults(submission->configuration, loader_.copies->workflows.back());
      }
    }
    compile_coordinators();
    collector_.finish();

    for (const fs::path& file : files_.workflows) {
      current_file_ = &file;
      const xml::Element* workflow = loader_.is_started(file) ? nullptr : loader_.application(file);
      if (workflow != nullptr) {
        workflows_.check_structure(*workflow);
        Submission no_job(loader_);
        copy::add_workflow_job(*workflow, no_job);
      }
    }
    for (const fs::path& file : files_.datasets) {
      loader_.document(file);
    }
  }

  void report_exhaustion() const {
    const Context& context = loader_.context;
    const fs::path& file = current_file_ != nullptr ? *current_file_ : collector_.current_file();
    context.program.mark_incomplete();

    context.diagnostics
        .report(
            diagnostics::rules::limit, {context.files.load(file), 0, 0},
            fmt::format("with this file, Oozie's jobs take more than {} million steps to compile",
                        loader_.budget.allowed() / 1'000'000))
        .note("each job has its own copy of the properties, datasets and workflows that it uses")
        .help("split it into projects, and declare what one needs of another as external");
  }

  void compile_coordinators() {
    std::map<std::string, std::vector<const coordinator::StartedCoordinator*>> by_name;
    for (const coordinator::StartedCoordinator& start : collector_.coordinators()) {
      by_name[start.name.word()].push_back(&start);
    }

    coordinator::DatasetLibrary library;
    std::set<source::Span> places;

    for (const coordinator::StartedCoordinator& start : collector_.coordinators()) {
      const std::vector<const coordinator::StartedCoordinator*>& namesakes =
          by_name[start.name.word()];
      const bool is_shared = namesakes.size() > 1 && start.name.is_known();
      current_file_ = &loader_.path_of(starting_point(start));

      if (is_shared && &start == namesakes.front()) {
        report_shared_name(namesakes);
      }

      const bool has_own_name = places.insert(start.name.span).second;
      const bool has_own_start = places.insert(starting_point(start)).second;
      if (has_own_name || has_own_start) {
        loader_.budget.allow_for_job();
      }

      const std::size_t jobs_before = loader_.context.program.plan().jobs.size();
      coordinator::compile(start, is_shared ? qualified_name(start) : start.name.word(), library,
                           workflows_);

      if (exports_project_defaults() && loader_.context.program.plan().jobs.size() > jobs_before) {
        keep_own_defaults(start.configuration, loader_.copies->coordinators.rbegin()->second);
      }
    }
  }

  bool exports_project_defaults() const {
    return loader_.copies != nullptr && !loader_.context.settings.default_properties.empty();
  }

  // Where a job starts: at its properties file, or else at its bundle's entry or its own name.
  static source::Span starting_point(const coordinator::StartedCoordinator& start) {
    return start.submission->start.has_place() ? start.submission->start : start.name.span;
  }

  // It depends on no other job's name or order, so a store knows the job in every later plan.
  std::string qualified_name(const coordinator::StartedCoordinator& start) const {
    fs::path file = loader_.path_of(starting_point(start));
    return start.name.word() + ":" + loader_.shown_path(file.replace_extension());
  }

  void report_shared_name(
      const std::vector<const coordinator::StartedCoordinator*>& namesakes) const {
    const EvaluatedText& name = namesakes.front()->name;
    diagnostics::Diagnostic& found = loader_.context.diagnostics.report(
        diagnostics::rules::shared_name, name.span,
        fmt::format("{} jobs are named `{}`", namesakes.size(), name.word()));

    for (const coordinator::StartedCoordinator* start : namesakes) {
      found.note(starting_point(*start),
                 fmt::format("this one becomes `{}`", qualified_name(*start)));
    }
  }

  OozieFiles files_;
  UnchosenJobs unchosen_;
  Budget budget_;
  Locator locator_;
  DocumentLoader loader_;
  workflow::Workflows workflows_;
  JobCollector collector_;

  // The file that starts what is being compiled.
  const fs::path* current_file_ = nullptr;
};

}  // namespace

void compile(const Context& context, ir::OozieSources* copies) {
  if (OozieFiles files = find_oozie_files(context); files.first() != nullptr) {
    Estate(context, std::move(files), copies).compile();
  }
}

}  // namespace pwc::frontend::oozie
