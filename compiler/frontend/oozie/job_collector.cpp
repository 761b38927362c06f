#include "compiler/frontend/oozie/job_collector.h"

#include <fmt/core.h>

#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/frontend/oozie/submission/missing_jobs.h"

namespace pwc::frontend::oozie {
namespace {

// Properties of the application's own name are not its own if they start another.
std::optional<std::filesystem::path> properties_beside(const std::filesystem::path& application,
                                                       const Context& context) {
  const std::filesystem::path usual = application.parent_path() / "job.properties";
  if (context.file_system().is_file(usual)) {
    return usual;
  }

  const std::filesystem::path own =
      std::filesystem::path(application).replace_extension(".properties");
  const bool fits = context.file_system().is_file(own) &&
                    !names_application(context.files[context.files.load(own)].text);
  return fits ? std::optional(own) : std::nullopt;
}

}  // namespace

void JobCollector::submit() {
  for (const std::filesystem::path& properties : files_.properties) {
    submit(properties);
  }
}

void JobCollector::start_named(const ApplicationKind& kind) {
  for (StartedJob& job : jobs_) {
    current_file_ = &job.file;

    if (job.bundle && &kind == &coordinator_kind) {
      for (coordinator::StartedCoordinator& start : start_bundle(*job.bundle, job.submission)) {
        add_coordinator(std::move(start), job);
      }
      job.bundle.reset();
    }
    if (job.kind != &kind) {
      continue;
    }

    const xml::Element* application = loader_.find_application(
        job.path, kind, job.file.parent_path(), job.submission.configuration);
    if (application != nullptr) {
      start(*application, kind, job);
    }
  }
}

void JobCollector::start_the_rest(const ApplicationKind& kind, const DocumentLoader* other) {
  if (&kind == &workflow_kind) {
    return;
  }

  for (const auto& file : &kind == &bundle_kind ? files_.bundles : files_.coordinators) {
    if (loader_.started.contains(file) || (other != nullptr && other->started.contains(file))) {
      continue;
    }

    current_file_ = &file;
    const xml::Element* application = loader_.application(file);
    const std::optional<std::filesystem::path> beside = properties_beside(file, loader_.context);
    loader_.has_lost_starts |= application == nullptr && &kind == &bundle_kind;

    if (application == nullptr) {
      continue;
    }

    StartedJob& job = jobs_.emplace_back(loader_, file, beside);

    // Its variables may well come from the bundle or the properties that could not be read. A check
    // then takes them all to be set, and finds what does not depend on them.
    if (!job.submission.is_usable || (loader_.has_lost_starts && !beside)) {
      loader_.context.program.mark_incomplete(jobs_sketched_in(file, loader_.context));
      if (!loader_.context.settings.is_only_checked || &kind == &bundle_kind) {
        continue;
      }
      job.submission.configuration = Configuration::open();
    }
    start(*application, kind, job);
  }
}

void JobCollector::submit(const std::filesystem::path& properties) {
  current_file_ = &properties;
  StartedJob& job = jobs_.emplace_back(loader_, properties, properties);
  Submission& submission = job.submission;

  job.kind = submission.is_usable ? kind_named_by(submission) : nullptr;
  if (job.kind == nullptr) {
    loader_.has_lost_starts |= !submission.is_usable;
    return;
  }

  const Setting& setting = *submission.configuration.find(job.kind->path_property);
  submission.start = submission.line_of(job.kind->path_property);

  job.path = {el::Value::of_string(setting.value),
              setting.location.has_place() ? setting.location : submission.start};
  job.path.value.kind = setting.is_known ? job.path.value.kind : el::Value::Kind::Unknown;

  ApplicationReader reader(submission, submission.configuration);
  reader.require_findable(job.path);
  append_missing(submission.missing, reader.missing);

  loader_.claim(job.path, *job.kind, properties.parent_path(), submission.configuration, true);
}

// If the properties name several kinds, the outermost wins.
const ApplicationKind* JobCollector::kind_named_by(const Submission& submission) const {
  const ApplicationKind* named = nullptr;

  for (const ApplicationKind* kind : application_kinds) {
    const source::Location line = submission.line_of(kind->path_property);
    if (!line.has_place() || submission.configuration.find(kind->path_property) == nullptr) {
      continue;
    }

    if (named == nullptr) {
      named = kind;
    } else {
      loader_.context.diagnostics
          .report(diagnostics::rules::forbidden_property, line,
                  "a job can name only one application")
          .note(submission.line_of(named->path_property),
                fmt::format("this one names a {}", named->noun))
          .help("remove one of the two lines");
    }
  }
  return named;
}

void JobCollector::start(const xml::Element& application, const ApplicationKind& kind,
                         StartedJob& job) {
  Submission& submission = job.submission;
  submission.begin(application);

  if (&kind == &bundle_kind) {
    job.bundle = read_bundle(application, submission);
  } else if (&kind == &coordinator_kind) {
    add_coordinator(coordinator::start(application, submission.configuration, submission), job);
  } else {
    job.workflow = &application;
  }
}

// What the path lacks is reported when the coordinator is compiled.
void JobCollector::add_coordinator(coordinator::StartedCoordinator start, StartedJob& job) {
  const xml::Element& root = *start.coordinator;
  ApplicationReader reader(*start.submission, start.configuration);
  const EvaluatedText path = coordinator::read_app_path(root, reader);

  loader_.claim(path, workflow_kind, loader_.folder_of(root.location), start.configuration);
  job.coordinators.push_back(std::move(start));
}

}  // namespace pwc::frontend::oozie
