#include "compiler/frontend/oozie/oozie.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "compiler/diagnostics/rules.h"
#include "compiler/frontend/oozie/job_collector.h"
#include "compiler/frontend/oozie/job_survey.h"
#include "compiler/frontend/oozie/job_unit.h"
#include "compiler/frontend/oozie/oozie_files.h"
#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/frontend/oozie/submission/path_text.h"
#include "compiler/frontend/oozie/unchosen_jobs.h"
#include "compiler/frontend/oozie/workflow_job.h"

namespace pwc::frontend::oozie {
namespace {

namespace fs = std::filesystem;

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

// A job would lack the values of a broken pom, so it is not started. Other poms are not pwc's to
// check.
void set_aside_broken_modules(OozieFiles& files, SourceCaches& caches, const Context& context) {
  for (const fs::path& pom : caches.templates.broken_poms()) {
    const std::string folder = pom.parent_path();
    const auto is_in_module = [&](const fs::path& file) {
      return is_within(file.native(), folder);
    };

    const source::FileId id = context.files.load(pom);
    const diagnostics::Diagnostics& findings = caches.documents.parsed(context.files, id).findings;
    if (!findings.has_errors()) {
      continue;
    }

    if (std::erase_if(files.properties, is_in_module) + std::erase_if(files.bundles, is_in_module) +
            std::erase_if(files.coordinators, is_in_module) >
        0) {
      context.diagnostics.add_all(findings);
      context.program.mark_incomplete();
    }
  }
}

// Which file a path means, and which name a job gets, depends on all the jobs of a project. So they
// are started together on one thread, and only then compiled apart.
class ProjectCompiler {
 public:
  ProjectCompiler(UnitBuilder& starting, OozieFiles files, const project::Inputs& unchosen,
                  Caches& caches, const Workers& workers, const UnitSink& sink)
      : starting_(starting),
        context_(starting.context()),
        files_(std::move(files)),
        caches_(caches),
        workers_(workers),
        sink_(sink),
        unchosen_(unchosen, context_, workers),
        budget_(workers.stop()),
        locator_(context_.settings, context_.inputs, context_.file_system(),
                 files_by_kind(files_, unchosen_.files()), budget_),
        path_findings_(context_.settings, locator_),
        loader_(context_, budget_, locator_, caches.sources),
        collector_(loader_, files_) {}

  void compile() {
    budget_.allow_for_sources(files_.bytes + unchosen_.files().bytes);

    start_jobs();
    survey_files(loader_, files_);
    context_.files.note(unchosen_.reads());
    hand_over(starting_, loader_.lookups);
    started_ = loader_.started;

    if (last_file_ == nullptr) {
      compile_jobs();
    }
    if (last_file_ == nullptr) {
      check_lone_workflows();
    }
    conclude();
  }

 private:
  // Each kind of application names the next, and is looked for once every job has named its own.
  void start_jobs() {
    try {
      collector_.submit();
      unchosen_.submit(locator_, caches_.sources);

      for (const ApplicationKind* kind : application_kinds) {
        locator_.settle(*kind);
        collector_.start_named(*kind);
        collector_.start_the_rest(*kind);
        unchosen_.start(*kind, loader_);
      }
      order_jobs();
      name_coordinators();
      name_workflows();
    } catch (const Budget::Exhausted&) {
      last_file_ = &collector_.current_file();
    }
  }

  // Workflows that are started directly come first. Within each kind, the order is that of the
  // paths.
  void order_jobs() {
    for (const StartedJob& job : collector_.jobs()) {
      jobs_.push_back(&job);
    }
    std::stable_partition(jobs_.begin(), jobs_.end(),
                          [](const StartedJob* job) { return job->workflow != nullptr; });
  }

  void name_coordinators() {
    std::map<std::string, std::vector<const coordinator::StartedCoordinator*>> by_name;
    for (const StartedJob* job : jobs_) {
      for (const coordinator::StartedCoordinator& start : job->coordinators) {
        by_name[start.name.word()].push_back(&start);
      }
    }

    std::set<source::Location> lines;
    for (const StartedJob* job : jobs_) {
      std::vector<JobPlace>& places = places_.emplace_back();

      for (const coordinator::StartedCoordinator& start : job->coordinators) {
        const std::vector<const coordinator::StartedCoordinator*>& namesakes =
            by_name[start.name.word()];
        const bool is_shared = namesakes.size() > 1 && start.name.is_known();
        if (is_shared && &start == namesakes.front()) {
          report_shared_name(namesakes);
        }

        const bool has_own_name = lines.insert(start.name.location).second;
        const bool has_own_start = lines.insert(starting_point(start)).second;
        places.push_back(
            {is_shared ? qualified_name(start) : start.name.word(), has_own_name || has_own_start});
      }
    }
  }

  // A coordinator keeps its name whatever the workflows are called, since a store knows it by that.
  void name_workflows() {
    std::map<std::string, std::size_t> counts;
    for (StartedJob& job : collector_.jobs()) {
      if (job.workflow != nullptr) {
        job.workflow_name = name_of_workflow(*job.workflow, job.submission);
        ++counts[job.workflow_name];
      }
    }
    if (counts.empty()) {
      return;
    }

    for (const StartedJob* job : jobs_) {
      for (const coordinator::StartedCoordinator& start : job->coordinators) {
        ++counts[start.name.word()];
      }
    }

    for (std::size_t index = 0; index < jobs_.size() && jobs_[index]->workflow != nullptr;
         ++index) {
      const std::string& name = jobs_[index]->workflow_name;
      const std::string file = jobs_[index]->submission.name_of_file();

      if (name.empty()) {
        places_[index].push_back({file});
      } else {
        places_[index].push_back({counts[name] > 1 ? fmt::format("{}:{}", name, file) : name});
      }
    }
  }

  void compile_jobs() {
    const Budget so_far = budget_;

    std::vector<std::size_t> lines_before{0};
    for (const std::vector<JobPlace>& places : places_) {
      lines_before.push_back(lines_before.back() +
                             std::ranges::count(places, true, &JobPlace::has_own_line));
    }

    workers_.run(
        jobs_.size(),
        [&](std::size_t index, const std::stop_token& stop) {
          return compile_job(*jobs_[index], places_[index], loader_, caches_,
                             so_far.for_unit(lines_before[index], stop));
        },
        [&](std::size_t index, JobUnit& unit) { return take(unit, jobs_[index]->file); });
  }

  void check_lone_workflows() {
    const Budget so_far = budget_;

    std::vector<const fs::path*> lone;
    for (const fs::path& file : files_.workflows) {
      if (!started_.contains(file.native())) {
        lone.push_back(&file);
      }
    }

    workers_.run(
        lone.size(),
        [&](std::size_t index, const std::stop_token& stop) {
          return check_lone_workflow(*lone[index], loader_, caches_, so_far.for_unit(0, stop));
        },
        [&](std::size_t index, JobUnit& unit) { return take(unit, *lone[index]); });
  }

  // The result is false once the project is past its budget. The unit's job starts at `file`.
  bool take(JobUnit& unit, const fs::path& file) {
    hand_over(*unit.builder, unit.lookups);
    started_.merge(unit.started);

    try {
      budget_.add(unit.budget);
    } catch (const Budget::Exhausted&) {
      unit.is_over_budget = true;
    }

    if (unit.is_over_budget) {
      last_file_ = &file;
    }
    return !unit.is_over_budget;
  }

  // A path that many jobs share gets one finding, so paths are reported in the order of the units.
  void hand_over(UnitBuilder& unit, const std::vector<PathLookup>& lookups) {
    survey_lookups(unit.context(), lookups);
    for (const PathLookup& lookup : lookups) {
      path_findings_.add(lookup, unit.context());
    }
    sink_(unit.finish());
  }

  // The last unit has what can be said only of the whole project.
  void conclude() {
    UnitBuilder unit(context_.environment);
    const Context& context = unit.context();

    if (last_file_ != nullptr) {
      report_exhaustion(context);
    } else {
      for (const fs::path& file : files_.datasets) {
        const source::FileId id = context.files.load(file);
        context.diagnostics.add_all(caches_.sources.documents.parsed(context.files, id).findings);
      }
    }

    path_findings_.report_inferred(context.diagnostics);
    sink_(unit.finish());
  }

  void report_exhaustion(const Context& context) const {
    context.program.mark_incomplete(ir::MissingJobs::any_coordinators());

    context.diagnostics
        .report(
            diagnostics::rules::limit, {context.files.load(*last_file_), 0, 0},
            fmt::format("with this file, Oozie's jobs take more than {} million steps to compile",
                        budget_.allowed() / 1'000'000))
        .note("each job has its own copy of the properties, datasets and workflows that it uses")
        .help("split it into projects, and declare what one needs of another as external");
  }

  // A job starts at its properties file, or else at its bundle's entry or its own name.
  static source::Location starting_point(const coordinator::StartedCoordinator& start) {
    return start.submission->start.has_place() ? start.submission->start : start.name.location;
  }

  // The name depends on no other job's name or order, so a store knows the job in every later plan.
  std::string qualified_name(const coordinator::StartedCoordinator& start) const {
    fs::path file = loader_.path_of(starting_point(start));
    return start.name.word() + ":" +
           (start.submission->start.has_place() ? start.submission->name_of_file()
                                                : loader_.shown_path(file.replace_extension()));
  }

  void report_shared_name(
      const std::vector<const coordinator::StartedCoordinator*>& namesakes) const {
    const EvaluatedText& name = namesakes.front()->name;
    diagnostics::Diagnostic& found = context_.diagnostics.report(
        diagnostics::rules::shared_name, name.location,
        fmt::format("{} jobs are named `{}`", namesakes.size(), name.word()));

    for (const coordinator::StartedCoordinator* start : namesakes) {
      found.note(starting_point(*start),
                 fmt::format("this one becomes `{}`", qualified_name(*start)));
    }
  }

  UnitBuilder& starting_;
  const Context& context_;
  OozieFiles files_;
  Caches& caches_;
  const Workers& workers_;
  const UnitSink& sink_;

  UnchosenJobs unchosen_;
  Budget budget_;
  Locator locator_;
  PathFindings path_findings_;
  DocumentLoader loader_;
  JobCollector collector_;

  // Each job has a list of places at the same position.
  std::vector<const StartedJob*> jobs_;
  std::vector<std::vector<JobPlace>> places_;

  // The set holds the applications that any job has started so far.
  std::set<std::string> started_;

  // The file is null until the budget runs out, and then is that of the job with which it did.
  const fs::path* last_file_ = nullptr;
};

}  // namespace

void compile(const Environment& environment, const Workers& workers, const UnitSink& sink) {
  UnitBuilder starting(environment, workers.stop());
  const Context& context = starting.context();
  if (std::ranges::none_of(context.inputs.files, may_be_oozies, &project::Input::path)) {
    sink(starting.finish());
    return;
  }

  const project::Inputs unchosen = unchosen_inputs(context);
  Caches caches(find_poms(context, unchosen), context);
  context.files.note(caches.sources.templates.reads());

  OozieFiles files = find_oozie_files(context, workers, &caches.sources.documents);
  set_aside_broken_modules(files, caches.sources, context);

  if (files.first() == nullptr) {
    sink(starting.finish());
  } else {
    ProjectCompiler(starting, std::move(files), unchosen, caches, workers, sink).compile();
  }
}

}  // namespace pwc::frontend::oozie
