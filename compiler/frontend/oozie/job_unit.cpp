#include "compiler/frontend/oozie/job_unit.h"

#include <functional>
#include <utility>

#include "compiler/frontend/oozie/copy/application.h"
#include "compiler/frontend/oozie/job_survey.h"
#include "compiler/frontend/oozie/own_defaults.h"
#include "compiler/frontend/oozie/workflow_job.h"
#include "compiler/ir/importer.h"

namespace pwc::frontend::oozie {
namespace {

JobUnit make_unit(const DocumentLoader& starting, Caches& caches, Budget budget,
                  const std::function<void(DocumentLoader&, workflow::Workflows&)>& compile) {
  JobUnit unit{std::make_unique<UnitBuilder>(starting.context.environment, budget.stop()),
               std::move(budget)};
  const Context& context = unit.builder->context();
  context.secrets.continue_from(starting.context.secrets);

  DocumentLoader loader(context, unit.budget, starting.locator, caches.sources);
  workflow::Workflows workflows(loader, caches.scanned_files);
  try {
    compile(loader, workflows);
  } catch (const Budget::Exhausted&) {
    unit.is_over_budget = true;
  }

  unit.lookups = std::move(loader.lookups);
  unit.started = std::move(loader.started);
  return unit;
}

bool exports_project_defaults(const Context& context) {
  return context.environment.keeps_oozie_sources && !context.settings.default_properties.empty();
}

void compile_workflow(const xml::Element& workflow, const JobPlace& place, Submission& submission,
                      workflow::Workflows& workflows) {
  const Context& context = submission.loader.context;
  context.files.load(submission.loader.path_of(workflow.location));

  add_workflow_job(workflow, place.name, submission, workflows);
  copy::add_workflow_job(workflow, submission);

  if (exports_project_defaults(context)) {
    keep_own_defaults(submission.configuration, context.program.oozie_sources().workflows.back());
  }
}

void compile_coordinator(const coordinator::StartedCoordinator& start, const JobPlace& place,
                         coordinator::DatasetLibrary& library, workflow::Workflows& workflows) {
  DocumentLoader& loader = start.submission->loader;
  ir::Program& program = loader.context.program;
  loader.context.files.load(loader.path_of(start.coordinator->location));

  if (place.has_own_line) {
    loader.budget.allow_for_job();
  }

  const std::size_t jobs_before = program.plan().jobs.size();
  coordinator::compile(start, place.name, library, workflows);

  if (exports_project_defaults(loader.context) && program.plan().jobs.size() > jobs_before) {
    keep_own_defaults(start.configuration, program.oozie_sources().coordinators.rbegin()->second);
  }
}

}  // namespace

JobUnit compile_job(const StartedJob& job, const std::vector<JobPlace>& places,
                    const DocumentLoader& starting, Caches& caches, Budget budget) {
  const auto compile = [&](DocumentLoader& loader, workflow::Workflows& workflows) {
    loader.context.files.load(job.file);

    // The properties have holes where their secrets were, and those must become the unit's own.
    ir::Importer importer(starting.context.program, loader.context.program);
    Submission submission(loader, job.submission, importer);
    JobSurveyor surveyor(job, submission);
    if (job.workflow != nullptr) {
      surveyor.add_workflow(
          [&] { compile_workflow(*job.workflow, places.front(), submission, workflows); });
    }

    coordinator::DatasetLibrary library(caches.datasets);
    for (std::size_t index = 0; index < job.coordinators.size(); ++index) {
      coordinator::StartedCoordinator start = job.coordinators[index];
      start.submission = &submission;
      start.configuration.import_values(importer);
      start.name.value.text = importer.copy(start.name.value.text);

      surveyor.add_coordinator(start, places[index].name, [&] {
        compile_coordinator(start, places[index], library, workflows);
      });
    }
    submission.finish();
    surveyor.finish();
  };
  return make_unit(starting, caches, std::move(budget), compile);
}

JobUnit check_lone_workflow(const std::filesystem::path& file, const DocumentLoader& starting,
                            Caches& caches, Budget budget) {
  const auto check = [&](DocumentLoader& loader, workflow::Workflows& workflows) {
    if (const xml::Element* workflow = loader.application(file)) {
      workflows.check_structure(*workflow);

      Submission no_job(loader);
      copy::add_workflow_job(*workflow, no_job);
    }
    survey_lone_workflow(loader, file);
  };
  return make_unit(starting, caches, std::move(budget), check);
}

}  // namespace pwc::frontend::oozie
