#include "runtime/scheduler/deployment.h"

#include <algorithm>
#include <array>
#include <map>

#include <fmt/core.h>
#include <xxhash.h>

#include "runtime/scheduler/refusal.h"
#include "runtime/store/outbox.h"

namespace pwc::scheduler {
namespace {

std::int64_t hash_of_plan(std::string_view file) {
  return static_cast<std::int64_t>(XXH64(file.data(), file.size(), 0));
}

// A run's date may be a day off the day of its slot.
time::Day latest_date_in(store::Store& store) {
  return std::max(store.last_date(), store.last_removal_day()).value_or(store::all_dates.first) + 1;
}

}  // namespace

Deployment::Deployment(const PlanVersion& version, store::PlanId id, DeployedBy deployed_by,
                       const std::optional<JobNames>& chosen, JobTable& job_table,
                       store::Store* store)
    : version_(version),
      plan_(id),
      chosen_(chosen),
      job_table_(job_table),
      store_(store),
      names_(job_names(version.plan)),
      lineage_(lineage_of(version, id, deployed_by == DeployedBy::Tick, job_table, store)) {
  if (lineage_.ancestors.empty()) {
    create_project();
  } else {
    project_ = lineage_.ancestors.front().project;
  }

  scope_ = find_scope(deployed_by);
  if (scope_ == Scope::Whole) {
    merge_projects();
  }
  refuse_namesakes();

  if (scope_ == Scope::Whole) {
    replace_plan();
  } else if (scope_ == Scope::Part) {
    retire_jobs([&](const JobRecord& job) {
      return job.part == version.part && lineage_.earlier_parts.contains(job.plan);
    });
  }

  job_table_.put(project_);
  define_jobs();
  move_pauses();
}

// A project that is split off another has that one's past.
void Deployment::create_project() {
  project_ = {.id = job_table_.unused_project_id(), .name = version_.plan.project, .plan = plan_};

  const auto is_known = [&](const std::string& name) { return job_table_.job(name) != nullptr; };
  is_new_project_ = names_.empty() || !std::ranges::all_of(names_, is_known);
  if (!is_new_project_) {
    const store::ProjectId whole = job_table_.job(names_.front())->project;
    project_.beginning = job_table_.project(whole).beginning;
    split_from_ = whole;
  }
}

// A draft or an excerpt of the project must not take the other jobs out of it.
Deployment::Scope Deployment::find_scope(DeployedBy deployed_by) const {
  const std::vector<Ancestor>& ancestors = lineage_.ancestors;

  if (chosen_ && !ancestors.empty()) {
    return Scope::OwnJobs;
  }
  if (!version_.part.empty()) {
    return Scope::Part;
  }
  if (ancestors.empty() || deployed_by == DeployedBy::Tick || project_.source == version_.source) {
    return Scope::Whole;
  }

  const Ancestor& nearest = ancestors.front();
  const bool is_excerpt = nearest.shared_jobs == names_.size() && names_.size() < nearest.jobs;
  const bool is_draft = std::ranges::any_of(
      ancestors, [](const Ancestor& one) { return one.project.tick.has_value(); });
  return is_draft || (is_excerpt && deployed_by == DeployedBy::Run) ? Scope::OwnJobs : Scope::Whole;
}

void Deployment::merge_projects() {
  for (const Ancestor& other : lineage_.ancestors) {
    const bool is_covered = other.shared_jobs > 0 && other.shared_jobs == other.jobs;
    if (other.project.id != project_.id && (is_covered || !other.project.is_deployed())) {
      absorb(other.project, other.shared_jobs > 0);
    }
  }
}

// A plan that is only run beside several projects leaves each its jobs.
bool Deployment::may_stay_in(store::ProjectId project) const {
  return project == project_.id || (scope_ != Scope::Whole && lineage_.includes(project));
}

// The jobs of a project that was never deployed go to whichever plan holds them, as in format 1.
void Deployment::refuse_namesakes() const {
  for (const std::string& name : names_) {
    const JobRecord* job = job_table_.job(name);
    if (job == nullptr || job->has_left() || may_stay_in(job->project)) {
      continue;
    }

    if (const ProjectRecord& owner = job_table_.project(job->project); owner.is_deployed()) {
      throw Refusal(Refusal::Kind::JobOfOtherProject,
                    fmt::format("the job `{}` belongs to {}, so nothing was registered", name,
                                describe_project(owner)),
                    {name});
    }
  }
}

// The earlier first date and the earlier tick count, so that no need is exempt and no run is lost.
void Deployment::absorb(const ProjectRecord& other, bool has_jobs_in_plan) {
  if (other.beginning.date < project_.beginning.date) {
    project_.beginning = other.beginning;
  }

  if (has_jobs_in_plan && other.tick &&
      (!project_.tick || other.tick->next < project_.tick->next)) {
    const store::Beginning since = project_.tick.value_or(*other.tick).since;
    project_.tick = other.tick;
    project_.tick->since = since;
  }

  for (JobRecord job : job_table_.jobs()) {
    if (job.project == other.id) {
      job.project = project_.id;
      job_table_.put(std::move(job));
    }
  }
  job_table_.remove(other.id);
  absorbed_.push_back(other.id);
}

// The jobs that a draft has added stay until the project's plan changes.
void Deployment::replace_plan() {
  if (project_.plan != plan_) {
    count_turn();
  }
  if (project_.plan != plan_ || !project_.is_deployed()) {
    retire_jobs([&](const JobRecord& job) { return job.project == project_.id; });
  }

  project_.name = version_.plan.project.empty() ? project_.name : version_.plan.project;
  project_.plan = plan_;
  project_.source = version_.source;
}

// To go back once is a rollback. Plans that go on taking turns are two projects that look like one,
// and each would keep the other's jobs from running.
void Deployment::count_turn() {
  const Ancestor& current = lineage_.ancestors.front();
  const bool has_other_jobs =
      current.shared_jobs != current.jobs || current.shared_jobs != names_.size();

  // Any two of these three are enough to show that it is the same project.
  const std::array signs{!version_.plan.project.empty(), current.shared_jobs > 0,
                         project_.source.path == version_.source.path};
  const bool may_be_another = std::ranges::count(signs, true) < 2;

  const bool is_turn =
      has_other_jobs && may_be_another && project_.former_plan_hash == hash_of_plan(version_.file);
  project_.turns = is_turn ? project_.turns + 1 : 0;
  project_.former_plan_hash = hash_of_plan(store_->plan_file(project_.plan).value_or(""));

  if (project_.turns > 1) {
    throw Refusal(
        Refusal::Kind::PlansTakeTurns,
        fmt::format("this plan and that of {} keep replacing each other, so nothing was registered",
                    describe_project(project_)));
  }
}

void Deployment::define_jobs() {
  for (const std::string& name : names_) {
    const JobRecord* known = job_table_.job(name);
    if (known != nullptr && chosen_ && !chosen_->contains(name)) {
      continue;
    }

    JobRecord job = known != nullptr ? *known : JobRecord{.name = name};
    if (known != nullptr && (job.plan != plan_ || job.has_left())) {
      redefined_.emplace(name, job.plan);
    }

    if (known == nullptr || job.has_left() || !may_stay_in(job.project)) {
      job.project = project_.id;
      job.is_ticked = false;
    }

    job.plan = plan_;
    job.part = version_.part;
    job.last_date.reset();
    job_table_.put(std::move(job));
    jobs_.push_back(name);
  }
}

// A job that was paused must not start under a new name.
void Deployment::move_pauses() {
  std::map<store::PlanId, JobNames> paused_by_plan;
  for (const std::string& name : retired_) {
    if (const JobRecord& job = *job_table_.job(name); job.is_paused) {
      paused_by_plan[job.plan].insert(name);
    }
  }

  const auto set_paused = [&](const std::string& name, bool is_paused) {
    JobRecord job = *job_table_.job(name);
    job.is_paused = is_paused;
    job_table_.put(std::move(job));
  };

  for (const auto& [plan, names] : paused_by_plan) {
    for (const auto& [old_name, new_name] :
         renamed_jobs(stored_plan(*store_, plan), names, version_.plan)) {
      set_paused(old_name, false);
      set_paused(new_name, true);
    }
  }
}

void Deployment::move_records(store::Store& store) const {
  store::Provisions& provisions = store.provisions();

  if (split_from_) {
    provisions.copy(*split_from_, project_.id);
  }
  for (const store::ProjectId other : absorbed_) {
    provisions.copy(other, project_.id);
    provisions.clear(other);
    store.outbox().merge(other, project_.id);
  }
}

void Deployment::retire_jobs(const std::function<bool(const JobRecord&)>& is_concerned) {
  const JobNames held(names_.begin(), names_.end());
  std::optional<time::Day> last_date;

  for (JobRecord job : job_table_.jobs()) {
    if (!is_concerned(job) || job.has_left() || held.contains(job.name)) {
      continue;
    }

    last_date = last_date ? last_date : latest_date_in(*store_);
    job.last_date = last_date;
    job.is_ticked = false;
    retired_.push_back(job.name);
    job_table_.put(std::move(job));
  }
}

void Deployment::begin(store::Beginning beginning) {
  // No PBC run before the plan's dates can ever be registered.
  if (beginning.date < version_.plan.dates.first) {
    beginning = {version_.plan.dates.first};
  }

  if (is_new_project_) {
    ProjectRecord project = job_table_.project(project_.id);
    project.beginning = beginning;
    job_table_.put(std::move(project));
  }

  for (const std::string& name : jobs_) {
    if (!job_table_.job(name)->beginning && (!chosen_ || chosen_->contains(name))) {
      JobRecord job = *job_table_.job(name);
      job.beginning = beginning;
      job_table_.put(std::move(job));
    }
  }
}

std::vector<Notice> Deployment::notices() const {
  std::vector<Notice> notices;

  if (is_new_project_ && version_.part.empty() && job_table_.projects().size() > 1) {
    notices.push_back({Notice::Kind::NewProject});
  }
  if (!retired_.empty()) {
    notices.push_back({Notice::Kind::JobsRetired, retired_});
  }
  return notices;
}

std::string describe_project(const ProjectRecord& project) {
  const std::string name = project.name.empty() ? "" : " `" + project.name + "`";
  return fmt::format("the project{}{}", name,
                     project.is_deployed() ? " from " + project.source.path : "");
}

}  // namespace pwc::scheduler
