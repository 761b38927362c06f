#include "compiler/inspect/survey.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>
#include <variant>

#include "compiler/inspect/flow.h"
#include "compiler/ir/wording.h"
#include "runtime/support/uri.h"

namespace pwc::inspect {
namespace {

using diagnostics::Diagnostic;
using Jobs = std::set<std::size_t>;
using Topic = Survey::Topic;

std::pair<const char*, const char*> name_and_words(ir::Difference difference) {
  switch (difference) {
    case ir::Difference::NoSchedule:
      return {"no-schedule",
              "A workflow with no coordinator runs only when `pwc execute` starts it."};
    case ir::Difference::RunsOnHost:
      return {"runs-on-host", "`shell` and `java` actions run on pwc-run's host, and not in YARN."};
    case ir::Difference::NoTimeout:
      return {"no-timeout",
              "With no `<timeout>`, an action waits for ever, and not for two hours."};
    case ir::Difference::Credentials:
      return {"credentials",
              "Clients log in with the account's Kerberos ticket, and get no token."};
    case ir::Difference::HostKeys:
      return {"host-keys", "`ssh` and `git` check a host's key, so it has to be in `known_hosts`."};
    case ir::Difference::Retries:
      return {"retries", "`retry-max` holds for every error, and not only for the server's list."};
    case ir::Difference::ErrorCodes:
      return {"error-codes",
              "A decision reads `wf:errorCode`, and some failures have other codes."};
    case ir::Difference::Rerun:
      return {"rerun", "A rerun removes only the outputs' done-flags, unless it has `--cleanup`."};
  }
  return {};
}

// A finding that asks for a value carries the setting that would give it.
std::vector<std::string> values_asked_by(const Diagnostic& finding) {
  std::vector<std::string> names;

  for (const diagnostics::SettingFix& setting : finding.settings) {
    if (setting.table == "default_properties" &&
        std::holds_alternative<std::monostate>(setting.value)) {
      names.push_back(setting.key);
    }
  }
  return names;
}

// Each pair is a job's name and that of an input, of which some job makes some instance.
std::set<std::pair<std::string, std::string>> produced_inputs(const plan::Plan& plan) {
  const Flow flow(plan);
  std::set<std::pair<std::string, std::string>> produced;

  for (std::size_t number = 0; number < flow.plan().jobs.size(); ++number) {
    const auto job = static_cast<plan::JobId>(number);
    const auto* action = std::get_if<plan::Action>(&flow.plan().jobs[job].work);
    if (action == nullptr) {
      continue;
    }

    std::span<const dependencies::DemandId> demands = flow.graph().demands_of(job);
    for (const plan::Event& input : action->inputs) {
      for (const dependencies::DemandId demand : demands.first(input.uris.size())) {
        if (flow.graph().demands()[demand].match->has_links()) {
          produced.emplace(flow.name_of(job), plan.expressions.strings[input.name]);
        }
      }
      demands = demands.subspan(input.uris.size());
    }
  }
  return produced;
}

class Surveyor {
 public:
  explicit Surveyor(const SurveySources& sources) : sources_(sources) {
    for (const std::shared_ptr<const ir::Survey>& unit : sources.units) {
      add_unit(*unit);
    }
    for (const Diagnostic& finding : sources.reported) {
      if (finding.location.has_place()) {
        originals_.emplace(sources.files[finding.location.file].path, finding.location.file);
      }
    }
  }

  Survey run() {
    add_findings();
    add_feeds();
    add_clients();

    for (std::size_t job = 0; job < jobs_.size(); ++job) {
      add_needs(job);
    }
    set_statuses();
    blame_units();
    add_unreadable_jobs();

    for (auto& [key, row] : rows_) {
      result_.rows.push_back(std::move(row));
    }
    std::ranges::stable_sort(result_.rows, {}, [](const Survey::Row& row) {
      return std::pair(row.topic, -std::ssize(row.jobs));
    });
    return std::move(result_);
  }

 private:
  void add_unit(const ir::Survey& unit) {
    for (const ir::SurveyedJob& job : unit.jobs) {
      for (const source::FileId file : job.files) {
        by_file_[file].insert(jobs_.size());
      }
      for (const ir::FindingKey& key : job.findings) {
        by_finding_[key].insert(jobs_.size());
      }

      jobs_.push_back(&job);
      units_.push_back(&unit);
      result_.jobs.push_back({job.name, job.place,
                              job.is_started ? Survey::Status::Ready : Survey::Status::Unstarted,
                              job.is_started});
    }

    scheduled_files_.insert(unit.scheduled_files.begin(), unit.scheduled_files.end());
    owned_.insert(unit.findings.begin(), unit.findings.end());
    for (const std::string& path : unit.remote_applications) {
      row(Topic::Remote, path);
    }
  }

  Survey::Row& row(Topic topic, const std::string& name, const std::string& detail = "",
                   source::Location place = {}) {
    // The order of files' ids means nothing, so the key has the path.
    const std::string file = place.has_place() ? sources_.files[place.file].path.string() : "";

    return rows_
        .try_emplace({topic, name, file, place.begin, detail},
                     Survey::Row{topic, name, detail, place})
        .first->second;
  }

  // A finding that the user sees may be in a copy of its file, with the secrets blanked.
  ir::FindingKey key_of(const Diagnostic& finding) const {
    source::Location place = finding.location;
    if (place.has_place()) {
      const auto original = originals_.find(sources_.files[place.file].path);
      place.file = original != originals_.end() ? original->second : place.file;
    }
    return {finding.rule, place};
  }

  // A unit reports the faults of a file once, though several of its jobs may use that. What no unit
  // with jobs has reported, such as a cycle, is about all the jobs that use the file.
  Jobs jobs_with(const Diagnostic& finding) {
    const ir::FindingKey key = key_of(finding);
    Jobs jobs = by_finding_[key];

    for (const std::size_t job : by_file_[key.second.file]) {
      if (finding.location.has_place() &&
          (!owned_.contains(key) || units_[job]->findings.contains(key))) {
        jobs.insert(job);
      }
    }
    return jobs;
  }

  // A finding that has been merged into another, or turned off, has only its rule's summary.
  Survey::Row& add_finding(Topic topic, const Diagnostic& finding) {
    const auto shown = shown_.find(key_of(finding));
    const std::string message(shown != shown_.end() ? shown->second->message
                                                    : finding.rule->summary);

    Survey::Row& found = row(topic, std::string(finding.rule->name), message, finding.location);
    found.jobs.merge(jobs_with(finding));
    return found;
  }

  void add_error(const Diagnostic& finding) {
    if (values_asked_by(finding).empty()) {
      error_rows_[key_of(finding)] = &add_finding(Topic::Error, finding);
    }
  }

  void add_findings() {
    for (const Diagnostic& finding : sources_.findings) {
      shown_.emplace(key_of(finding), &finding);

      if (finding.severity == diagnostics::Severity::Error) {
        const std::vector<std::string> names = values_asked_by(finding);
        asked_values_.insert(names.begin(), names.end());
        add_error(finding);
      }
    }

    for (const Diagnostic& finding : sources_.reported) {
      if (finding.severity == diagnostics::Severity::Error &&
          finding.rule->kind == diagnostics::Kind::Refusal) {
        add_error(finding);
      } else if (std::ranges::count(sources_.obstacle_rules, finding.rule) > 0) {
        add_finding(Topic::Obstacle, finding);
      } else if (std::ranges::count(sources_.difference_rules, finding.rule) > 0) {
        add_finding(Topic::Difference, finding);
      }
    }
  }

  // The matcher knows only the jobs that compile. Any other counts as the producer of a dataset
  // that it declares in the same words.
  void add_feeds() {
    const auto dataset_of = [](const ir::SurveyedEvent& event) {
      return std::pair(support::normal_uri(event.uri), event.done_flag);
    };

    std::set<std::pair<std::string, std::string>> declared;
    for (const ir::SurveyedJob* job : jobs_) {
      for (const ir::SurveyedEvent& output : job->outputs) {
        declared.insert(dataset_of(output));
      }
    }

    const std::set<std::pair<std::string, std::string>> produced = produced_inputs(sources_.plan);
    for (std::size_t job = 0; job < jobs_.size(); ++job) {
      for (const ir::SurveyedEvent& input : jobs_[job]->inputs) {
        if (!produced.contains({jobs_[job]->name, input.name}) &&
            !declared.contains(dataset_of(input))) {
          row(Topic::Feed, input.uri, input.done_flag).jobs.insert(job);
        }
      }
    }
  }

  void add_clients() {
    std::map<std::string, std::pair<std::set<std::string>, Jobs>> clients;

    for (std::size_t job = 0; job < jobs_.size(); ++job) {
      for (const auto& [program, uses] : jobs_[job]->clients) {
        clients[program].first.insert(uses.begin(), uses.end());
        clients[program].second.insert(job);
      }
    }

    for (const auto& [program, need] : clients) {
      row(Topic::Client, program, ir::in_words({need.first.begin(), need.first.end()})).jobs =
          need.second;
    }
  }

  void add_needs(std::size_t index) {
    const ir::SurveyedJob& job = *jobs_[index];
    const auto add = [&](Topic topic, const std::set<std::string>& names) {
      for (const std::string& name : names) {
        row(topic, name).jobs.insert(index);
      }
    };

    add(Topic::Obstacle, job.obstacles);
    add(Topic::Remote, job.remote_applications);
    add(Topic::HandedOver, job.handed_over);
    add(Topic::Secret, job.secret_variables);

    for (const std::string& name : job.missing_values) {
      if (asked_values_.contains(name)) {
        row(Topic::Value, name).jobs.insert(index);
      }
    }
    for (const ir::Difference difference : job.differences) {
      const auto [name, words] = name_and_words(difference);
      row(Topic::Difference, name, words).jobs.insert(index);
    }
  }

  static Survey::Status status_for(Topic topic) {
    switch (topic) {
      case Topic::Error:
        return Survey::Status::HasErrors;
      case Topic::Obstacle:
        return Survey::Status::Blocked;
      case Topic::Remote:
      case Topic::HandedOver:
        return Survey::Status::NeedsOozie;
      case Topic::Value:
        return Survey::Status::NeedsValues;
      default:
        return Survey::Status::Ready;
    }
  }

  void set_statuses() {
    for (const auto& [key, row] : rows_) {
      for (const std::size_t job : row.jobs) {
        result_.jobs[job].status = std::max(result_.jobs[job].status, status_for(row.topic));
      }
    }
  }

  // A job that did not compile is never ready. If nothing says why, an error of its unit does, as
  // one in a file of datasets that an earlier job of its bundle has included.
  void blame_units() {
    for (std::size_t job = 0; job < jobs_.size(); ++job) {
      if (!jobs_[job]->has_failed || result_.jobs[job].status != Survey::Status::Ready) {
        continue;
      }

      result_.jobs[job].status = Survey::Status::HasErrors;
      for (const ir::FindingKey& key : units_[job]->findings) {
        if (const auto error = error_rows_.find(key); error != error_rows_.end()) {
          error->second->jobs.insert(job);
        }
      }
    }
  }

  // A coordinator or bundle with errors that belong to no job counts as a job itself.
  void add_unreadable_jobs() {
    std::map<std::string, std::vector<Survey::Row*>> by_path;
    for (const auto& [key, error] : error_rows_) {
      const auto file = scheduled_files_.find(key.second.file);
      if (file != scheduled_files_.end() && error->jobs.empty()) {
        by_path[file->second].push_back(error);
      }
    }

    for (const auto& [path, errors] : by_path) {
      for (Survey::Row* error : errors) {
        error->jobs.insert(result_.jobs.size());
      }
      result_.jobs.push_back({path, {errors.front()->place.file, 0, 0}, Survey::Status::HasErrors});
    }
  }

  const SurveySources& sources_;
  Survey result_;

  // Each job has its record and its unit at its position in the result.
  std::vector<const ir::SurveyedJob*> jobs_;
  std::vector<const ir::Survey*> units_;

  std::map<source::FileId, Jobs> by_file_;
  std::map<ir::FindingKey, Jobs> by_finding_;
  std::set<ir::FindingKey> owned_;
  std::map<source::FileId, std::string> scheduled_files_;
  std::map<std::filesystem::path, source::FileId> originals_;

  std::map<std::tuple<Topic, std::string, std::string, std::uint32_t, std::string>, Survey::Row>
      rows_;
  std::map<ir::FindingKey, Survey::Row*> error_rows_;
  std::map<ir::FindingKey, const Diagnostic*> shown_;
  std::set<std::string> asked_values_;
};

}  // namespace

Survey survey(const SurveySources& sources) {
  return Surveyor(sources).run();
}

}  // namespace pwc::inspect
