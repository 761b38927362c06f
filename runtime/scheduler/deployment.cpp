#include "runtime/scheduler/deployment.h"

#include <algorithm>
#include <set>
#include <span>
#include <stdexcept>

#include <fmt/format.h>
#include <xxhash.h>

#include "runtime/scheduler/lineage.h"

namespace pwc::scheduler {
namespace {

std::int64_t hash_of_plan(std::string_view file) {
  return static_cast<std::int64_t>(XXH64(file.data(), file.size(), 0));
}

// A run's date may be a day off the day of its slot.
plan::Day latest_date_in(store::Store& store) {
  return std::max(store.last_date(), store.last_removal_day()).value_or(store::all_dates.first) + 1;
}

}  // namespace

struct Deployment::Lineage {
  std::vector<Ancestor> ancestors;

  bool includes(store::ProjectId id) const {
    return std::ranges::any_of(ancestors,
                               [&](const Ancestor& one) { return one.project.id == id; });
  }
};

Deployment::Deployment(const Release& release, store::PlanId id, Occasion occasion,
                       const std::optional<JobNames>& chosen, Roster& roster, store::Store* store)
    : release_(release),
      plan_(id),
      chosen_(chosen),
      roster_(roster),
      store_(store),
      names_(job_names(release.plan)) {
  const Lineage lineage{ancestors_of(release, id, occasion == Occasion::Tick, roster, store)};
  if (lineage.ancestors.empty()) {
    found_project();
  } else {
    project_ = lineage.ancestors.front().project;
  }

  const bool is_deploy = replaces_plan(lineage, occasion);
  const bool is_news = project_.plan != id || !project_.is_deployed();

  for (const Ancestor& other : lineage.ancestors) {
    const bool is_covered = other.shared_jobs > 0 && other.shared_jobs == other.jobs;
    if (is_deploy && other.project.id != project_.id &&
        (is_covered || !other.project.is_deployed())) {
      absorb(other.project, other.shared_jobs > 0);
    }
  }
  refuse_namesakes(lineage, is_deploy);

  if (is_deploy && project_.plan != id) {
    count_turn(lineage);
  }
  if (is_deploy) {
    project_.name = release.plan.project.empty() ? project_.name : release.plan.project;
    project_.plan = id;
    project_.source = release.source;
  }
  roster_.put(project_);

  define_jobs(lineage, is_deploy);
  if (!chosen && (is_deploy ? is_news : !release.part.empty())) {
    retire_jobs(is_deploy);
  }
}

// A project that is split off another has that one's past.
void Deployment::found_project() {
  project_ = {.id = roster_.unused_project_id(), .name = release_.plan.project, .plan = plan_};

  const auto is_known = [&](const std::string& name) { return roster_.job(name) != nullptr; };
  is_new_project_ = names_.empty() || !std::ranges::all_of(names_, is_known);
  if (!is_new_project_) {
    project_.beginning = roster_.project(roster_.job(names_.front())->project).beginning;
  }
}

// A draft or an excerpt of the project must not take the other jobs out of it.
bool Deployment::replaces_plan(const Lineage& lineage, Occasion occasion) const {
  if (!release_.part.empty()) {
    return false;
  }
  if (lineage.ancestors.empty() || occasion == Occasion::Tick) {
    return true;
  }
  if (chosen_) {
    return false;
  }
  if (project_.source == release_.source) {
    return true;
  }

  const Ancestor& nearest = lineage.ancestors.front();
  const bool is_excerpt = nearest.shared_jobs == names_.size() && names_.size() < nearest.jobs;
  const auto is_ticked = [](const Ancestor& one) { return one.project.tick.has_value(); };
  return std::ranges::none_of(lineage.ancestors, is_ticked) &&
         !(is_excerpt && occasion == Occasion::Run);
}

// The jobs of a project that was never deployed go to whichever plan holds them, as in format 1.
void Deployment::refuse_namesakes(const Lineage& lineage, bool is_deploy) const {
  for (const std::string& name : names_) {
    const JobRecord* job = roster_.job(name);
    if (job == nullptr || job->has_left() || job->project == project_.id ||
        (!is_deploy && lineage.includes(job->project))) {
      continue;
    }

    if (const ProjectRecord& owner = roster_.project(job->project); owner.is_deployed()) {
      throw std::runtime_error(fmt::format(
          "the job `{}` belongs to {}, so nothing was registered\n"
          "help: rename one of the two jobs, or use another --store. If this plan is a later "
          "version of that project, put it in place of that project's file, or give both one "
          "`project` in pwc.toml",
          name, describe_project(owner)));
    }
  }
}

// The earlier first date and the earlier tick count, so that no need is excused and no run is lost.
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

  for (JobRecord job : roster_.jobs()) {
    if (job.project == other.id) {
      job.project = project_.id;
      roster_.put(std::move(job));
    }
  }
  roster_.remove(other.id);
}

// To go back once is a rollback. Plans that go on taking turns are two projects that look like one,
// and each would keep the other's jobs from running.
void Deployment::count_turn(const Lineage& lineage) {
  const Ancestor& current = lineage.ancestors.front();
  const bool has_other_jobs =
      current.shared_jobs != current.jobs || current.shared_jobs != names_.size();
  const bool may_be_another = project_.source.path != release_.source.path ||
                              (current.shared_jobs == 0 && release_.plan.project.empty());

  const bool is_turn =
      has_other_jobs && may_be_another && project_.former_plan_hash == hash_of_plan(release_.file);
  project_.turns = is_turn ? project_.turns + 1 : 0;
  project_.former_plan_hash = hash_of_plan(store_->plan_file(project_.plan).value_or(""));

  if (project_.turns > 1) {
    throw std::runtime_error(fmt::format(
        "this plan and that of {} keep replacing each other, so nothing was registered\n"
        "help: if they are two projects, give each its own `project` in pwc.toml. If they are one, "
        "name it so, and put this plan in place of {}",
        describe_project(project_), project_.source.path));
  }
}

void Deployment::define_jobs(const Lineage& lineage, bool is_deploy) {
  for (const std::string& name : names_) {
    const JobRecord* known = roster_.job(name);
    if (known != nullptr && chosen_ && !chosen_->contains(name)) {
      continue;
    }

    JobRecord job = known != nullptr ? *known : JobRecord{.name = name};
    if (known != nullptr && (job.plan != plan_ || job.has_left())) {
      redefined_.emplace(name, job.plan);
    }

    const bool stays =
        known != nullptr && !job.has_left() &&
        (job.project == project_.id || (!is_deploy && lineage.includes(job.project)));
    if (!stays) {
      job.project = project_.id;
      job.is_ticked = false;
    }

    job.plan = plan_;
    job.part = release_.part;
    job.last_date.reset();
    roster_.put(std::move(job));
    jobs_.push_back(name);
  }
}

// A part answers only for the jobs that the same part held before.
void Deployment::retire_jobs(bool is_deploy) {
  const JobNames held(names_.begin(), names_.end());
  std::optional<plan::Day> last_date;

  for (JobRecord job : roster_.jobs()) {
    const bool is_concerned = is_deploy ? job.project == project_.id : job.part == release_.part;
    if (!is_concerned || job.has_left() || held.contains(job.name)) {
      continue;
    }

    last_date = last_date ? last_date : latest_date_in(*store_);
    job.last_date = last_date;
    job.is_ticked = false;
    retired_.push_back(job.name);
    roster_.put(std::move(job));
  }
}

void Deployment::begin(store::Beginning beginning) {
  // No PBC run before the plan's dates can ever be registered.
  if (beginning.date < release_.plan.dates.first) {
    beginning = {release_.plan.dates.first};
  }

  if (is_new_project_) {
    ProjectRecord project = roster_.project(project_.id);
    project.beginning = beginning;
    roster_.put(std::move(project));
  }

  for (const std::string& name : jobs_) {
    if (!roster_.job(name)->beginning && (!chosen_ || chosen_->contains(name))) {
      JobRecord job = *roster_.job(name);
      job.beginning = beginning;
      roster_.put(std::move(job));
    }
  }
}

std::vector<std::string> Deployment::notes() const {
  constexpr std::size_t max_named = 5;
  std::vector<std::string> notes;

  if (is_new_project_ && release_.part.empty() && roster_.projects().size() > 1) {
    notes.emplace_back("this plan begins a new project, beside those that the store has");
  }

  if (!retired_.empty()) {
    const auto named = std::span(retired_).first(std::min(retired_.size(), max_named));
    const std::size_t others = retired_.size() - named.size();
    notes.push_back(fmt::format("no longer in the project, and so not started any more: {}{}",
                                fmt::join(named, ", "),
                                others == 0 ? "" : fmt::format(" and {} more", others)));
  }
  return notes;
}

std::string describe_project(const ProjectRecord& project) {
  const std::string name = project.name.empty() ? "" : " `" + project.name + "`";
  return fmt::format("the project{}{}", name,
                     project.is_deployed() ? " from " + project.source.path : "");
}

}  // namespace pwc::scheduler
