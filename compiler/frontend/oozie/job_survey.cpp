#include "compiler/frontend/oozie/job_survey.h"

#include <set>
#include <span>
#include <utility>

#include "compiler/frontend/oozie/el/coercion.h"
#include "compiler/frontend/oozie/workflow/survey.h"

namespace pwc::frontend::oozie {
namespace {

std::set<ir::FindingKey> findings_from(const Context& context, std::size_t first) {
  std::set<ir::FindingKey> keys;
  for (std::size_t index = first; index < context.diagnostics.size(); ++index) {
    keys.emplace(context.diagnostics[index].rule, context.diagnostics[index].location);
  }
  return keys;
}

std::set<std::string> remote_paths(const Context& context, std::span<const PathLookup> lookups) {
  std::set<std::string> paths;

  for (const PathLookup& lookup : lookups) {
    if (lookup.kind != nullptr && lookup.resolution.kind == Resolution::Kind::Remote &&
        lookup.path.is_known()) {
      paths.insert(
          workflow::shown_in_survey(context, el::shown(context.program, lookup.path.value.text)));
    }
  }
  return paths;
}

void add_needed(std::span<const MissingVariable> missing, std::set<std::string>& names) {
  for (const MissingVariable& variable : missing) {
    if (variable.effect >= MissingVariable::Effect::FailsWorkflow) {
      names.insert(variable.name);
    }
  }
}

}  // namespace

void JobSurveyor::add_coordinator(const coordinator::StartedCoordinator& start,
                                  const std::string& name, const std::function<void()>& compile) {
  add(start.name.is_known() ? name : "", start.coordinator->location, compile);

  // A bundle's entry gives the name.
  if (ir::SurveyedJob* job = workflow::surveyed_job(submission_.loader.context)) {
    job->files.insert(start.name.location.file);
  }
}

void JobSurveyor::add_workflow(const std::function<void()>& compile) {
  add("", submission_.start, compile);

  if (ir::SurveyedJob* job = workflow::surveyed_job(submission_.loader.context)) {
    job->differences.insert(ir::Difference::NoSchedule);
  }
}

void JobSurveyor::finish() {
  DocumentLoader& loader = submission_.loader;
  ir::Survey* survey = loader.context.survey;
  if (survey == nullptr) {
    return;
  }

  // The job's application is missing or broken. Looking for it again makes its findings the job's.
  if (survey->jobs.empty() && job_.kind != nullptr) {
    add("", submission_.start, [&] {
      loader.find_application(job_.path, *job_.kind, job_.file.parent_path(),
                              submission_.configuration);
    });
    survey->jobs.back().has_failed = true;
  }
  survey->findings = findings_from(loader.context, 0);
}

// A job with no name goes by that of its template, or else by the file that starts it.
void JobSurveyor::add(std::string name, source::Location place,
                      const std::function<void()>& compile) {
  DocumentLoader& loader = submission_.loader;
  const Context& context = loader.context;
  if (context.survey == nullptr) {
    compile();
    return;
  }

  const plan::Plan& plan = context.program.plan();
  const std::size_t templates = plan.jobs.size();
  const std::size_t findings = context.diagnostics.size();
  const std::size_t lookups = loader.lookups.size();
  const std::size_t missing = submission_.missing.size();

  ir::SurveyedJob& job = context.survey->jobs.emplace_back();
  job.name = name.empty() ? loader.shown_path(job_.file) : std::move(name);
  job.place = place;
  job.files = {context.files.load(job_.file), place.file};
  compile();

  if (plan.jobs.size() > templates && !job.has_failed) {
    job.name = plan.expressions.strings[plan.jobs[static_cast<plan::JobId>(templates)].name];
  }

  job.findings = findings_from(context, findings);
  job.remote_applications = remote_paths(context, std::span(loader.lookups).subspan(lookups));
  if (!job.remote_applications.empty() &&
      (job_.kind == &workflow_kind || !job_.coordinators.empty())) {
    workflow::survey_launcher(context);
  }

  add_needed(std::span(submission_.missing).first(missing_at_start_), job.missing_values);
  add_needed(std::span(submission_.missing).subspan(missing), job.missing_values);
}

void survey_lone_workflow(DocumentLoader& loader, const std::filesystem::path& file) {
  const Context& context = loader.context;
  if (context.survey == nullptr) {
    return;
  }

  const source::FileId id = context.files.load(file);
  context.survey->jobs.push_back(
      {.name = loader.shown_path(file), .place = {id, 0, 0}, .is_started = false, .files = {id}});
  context.survey->findings = findings_from(context, 0);

  const xml::Element* workflow = loader.document(file);
  if (workflow == nullptr) {
    return;
  }

  workflow::survey_source(loader, *workflow, false);
  for (const xml::Element& node : workflow->children) {
    if (node.name == "action" && !node.children.empty()) {
      workflow::survey_action(context, node.children.front().name);
    }
  }
}

void survey_files(const DocumentLoader& loader, const OozieFiles& files) {
  ir::Survey* survey = loader.context.survey;
  if (survey == nullptr) {
    return;
  }

  for (const auto* paths : {&files.bundles, &files.coordinators}) {
    for (const std::filesystem::path& path : *paths) {
      survey->scheduled_files.emplace(loader.context.files.load(path), loader.shown_path(path));
    }
  }
}

void survey_lookups(const Context& context, const std::vector<PathLookup>& lookups) {
  if (context.survey != nullptr) {
    context.survey->remote_applications = remote_paths(context, lookups);
  }
}

}  // namespace pwc::frontend::oozie
