#include "compiler/frontend/oozie/oozie.h"

#include <algorithm>
#include <deque>
#include <iterator>
#include <map>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "compiler/diagnostics/rules/common.h"
#include "compiler/diagnostics/rules/oozie.h"
#include "compiler/frontend/oozie/bundle.h"
#include "compiler/frontend/oozie/coordinator/coordinator.h"
#include "compiler/frontend/oozie/copy/application.h"
#include "compiler/frontend/oozie/survey.h"

namespace pwc::frontend::oozie {
namespace {

namespace fs = std::filesystem;

// In the order in which jobs come to them.
std::vector<source::FileId> xml_files_of(const Survey& found, source::Files& files) {
  std::vector<source::FileId> ids;

  for (const auto* kind :
       {&found.bundles, &found.coordinators, &found.datasets, &found.workflows}) {
    for (const fs::path& file : *kind) {
      ids.push_back(files.load(file));
    }
  }
  return ids;
}

// All the Oozie jobs of a project. They are started first, and compiled once all names are known.
class Estate {
 public:
  Estate(const Context& context, Survey files, ir::OozieSources* copies)
      : files_(std::move(files)),
        session_(context, xml_files_of(files_, context.files)),
        workflows_(session_) {
    session_.copies = copies;
  }

  void compile() {
    session_.budget.allow_for_sources(files_.bytes);

    try {
      compile_all();
    } catch (const Budget::Exhausted&) {
      report_exhaustion();
    }
  }

 private:
  void compile_all() {
    for (const fs::path& properties : files_.properties) {
      submit(properties);
    }

    start_the_rest(files_.bundles, bundle_kind);
    start_the_rest(files_.coordinators, coordinator_kind);
    compile_coordinators();

    for (Submission& submission : submissions_) {
      submission.finish();
    }

    for (const fs::path& file : files_.workflows) {
      current_file_ = &file;
      const xml::Element* workflow =
          session_.is_started(file) ? nullptr : session_.application(file);
      if (workflow != nullptr) {
        workflows_.check_structure(*workflow);
        Submission nobody(session_);
        copy::add_workflow_job(*workflow, nobody);
      }
    }
    for (const fs::path& file : files_.datasets) {
      session_.document(file);
    }
  }

  void report_exhaustion() const {
    const Context& context = session_.context;
    context.program.mark_incomplete();

    context.diagnostics
        .report(
            diagnostics::rules::limit, {context.files.load(*current_file_), 0, 0},
            fmt::format("with this file, Oozie's jobs take more than {} million steps to compile",
                        session_.budget.allowed() / 1'000'000))
        .note("each job has its own copy of the properties, datasets and workflows that it uses")
        .help("split it into projects, and declare what one needs of another as external");
  }

  void submit(const fs::path& properties) {
    current_file_ = &properties;
    Submission& submission = submissions_.emplace_back(session_, properties);
    const ApplicationKind* kind = submission.is_usable ? kind_named_by(submission) : nullptr;
    if (kind == nullptr) {
      session_.has_lost_starts |= !submission.is_usable;
      return;
    }

    const Setting& setting = *submission.configuration.find(kind->path_property);
    submission.start = submission.line_of(kind->path_property);

    Reader reader(submission, submission.configuration);
    Written path{el::Value::of_string(setting.value),
                 setting.span.has_place() ? setting.span : submission.start};
    path.value.kind = setting.is_known ? path.value.kind : el::Value::Kind::Unknown;
    reader.require_findable(path);
    submission.missing = reader.missing;

    const xml::Element* application =
        session_.find_application(path, *kind, properties.parent_path(), true);
    if (application != nullptr) {
      start(*application, *kind, submission);
    } else if (kind != &workflow_kind) {
      session_.context.program.mark_incomplete();
    }
  }

  // Of several, the outermost.
  const ApplicationKind* kind_named_by(const Submission& submission) const {
    const ApplicationKind* named = nullptr;

    for (const ApplicationKind* kind : application_kinds) {
      const source::Span line = submission.line_of(kind->path_property);
      if (!line.has_place() || submission.configuration.find(kind->path_property) == nullptr) {
        continue;
      }

      if (named == nullptr) {
        named = kind;
      } else {
        session_.context.diagnostics
            .report(diagnostics::rules::forbidden_property, line,
                    "a job can name only one application")
            .note(submission.line_of(named->path_property),
                  fmt::format("this one names a {}", named->noun));
      }
    }
    return named;
  }

  void start(const xml::Element& application, const ApplicationKind& kind, Submission& submission) {
    submission.begin(application);

    if (&kind == &bundle_kind) {
      std::ranges::move(start_bundle(application, submission), std::back_inserter(starts_));
    } else if (&kind == &coordinator_kind) {
      starts_.push_back(coordinator::start(application, submission.configuration, submission));
    } else {
      workflows_.check(application, submission.configuration, submission);
      copy::add_workflow_job(application, submission);
    }
  }

  // What nothing starts is a job of its own, with the `job.properties` beside it.
  void start_the_rest(const std::vector<fs::path>& files, const ApplicationKind& kind) {
    for (const fs::path& file : files) {
      if (session_.is_started(file)) {
        continue;
      }

      current_file_ = &file;
      const xml::Element* application = session_.application(file);
      const fs::path beside = file.parent_path() / "job.properties";
      session_.has_lost_starts |= application == nullptr && &kind == &bundle_kind;

      // Its variables may well come from the bundle or the properties that could not be read.
      if (application == nullptr || (session_.has_lost_starts && !is_file(beside))) {
        session_.context.program.mark_incomplete();
        continue;
      }

      Submission& submission = submissions_.emplace_back(
          session_, is_file(beside) ? std::optional(beside) : std::nullopt);
      if (submission.is_usable) {
        start(*application, kind, submission);
      }
    }
  }

  void compile_coordinators() {
    std::map<std::string, std::vector<const coordinator::Start*>> by_name;
    for (const coordinator::Start& start : starts_) {
      by_name[start.name.word()].push_back(&start);
    }

    coordinator::DatasetLibrary library;
    std::set<source::Span> places;

    for (const coordinator::Start& start : starts_) {
      const std::vector<const coordinator::Start*>& namesakes = by_name[start.name.word()];
      const bool is_shared = namesakes.size() > 1 && start.name.is_known();
      current_file_ = &session_.path_of(starting_point(start));

      if (is_shared && &start == namesakes.front()) {
        report_shared_name(namesakes);
      }

      const bool has_own_name = places.insert(start.name.span).second;
      const bool has_own_start = places.insert(starting_point(start)).second;
      if (has_own_name || has_own_start) {
        session_.budget.allow_for_job();
      }

      coordinator::compile(start, is_shared ? qualified_name(start) : start.name.word(), library,
                           workflows_);
    }
  }

  // Where a job starts: at its properties file, or else at its bundle's entry or its own name.
  static source::Span starting_point(const coordinator::Start& start) {
    return start.submission->start.has_place() ? start.submission->start : start.name.span;
  }

  // It depends on no other job's name or order, so a store knows the job in every later plan.
  std::string qualified_name(const coordinator::Start& start) const {
    fs::path file = session_.path_of(starting_point(start));
    return start.name.word() + ":" + session_.shown_path(file.replace_extension());
  }

  void report_shared_name(const std::vector<const coordinator::Start*>& namesakes) const {
    const Written& name = namesakes.front()->name;
    diagnostics::Diagnostic& found = session_.context.diagnostics.report(
        diagnostics::rules::shared_name, name.span,
        fmt::format("{} jobs are named `{}`", namesakes.size(), name.word()));

    for (const coordinator::Start* start : namesakes) {
      found.note(starting_point(*start),
                 fmt::format("this one becomes `{}`", qualified_name(*start)));
    }
  }

  Survey files_;
  Session session_;
  workflow::Workflows workflows_;
  std::deque<Submission> submissions_;
  std::vector<coordinator::Start> starts_;

  // The file that starts what is being compiled.
  const fs::path* current_file_ = nullptr;
};

}  // namespace

void compile(const Context& context, ir::OozieSources* copies) {
  Estate(context, survey(context), copies).compile();
}

}  // namespace pwc::frontend::oozie
