#include "runtime/scheduler/lineage.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <tuple>

#include <absl/strings/str_join.h>

#include "runtime/plan/evaluate.h"

namespace pwc::scheduler {
namespace {

JobNames set_of_names(const plan::Plan& plan) {
  const std::vector<std::string> names = job_names(plan);
  return {names.begin(), names.end()};
}

// A job whose name has changed is known by the products of its first run from a date on, or failing
// those by its commands.
std::string trait_of(const plan::Plan& plan, const plan::Job& job, time::Day from) {
  constexpr time::Day longest_period = 366;

  const plan::Schedule& schedule = plan.schedules[job.schedule];
  const time::Day first = std::max(from, plan::extent(schedule, plan.zone).first);

  std::vector<plan::Moment> moments;
  for (time::Day day = first; moments.empty() && day <= first + longest_period; ++day) {
    moments = plan::runs_on(schedule, {day, day}, plan.zone);
  }
  if (moments.empty()) {
    return "";
  }

  std::vector<std::string> lines = plan::render(plan.expressions, job.products, moments.front());
  if (const auto* batch = std::get_if<plan::Batch>(&job.work); batch != nullptr && lines.empty()) {
    for (const plan::Step& step : batch->steps) {
      std::ranges::move(plan::render(plan.expressions, step.commands, moments.front()),
                        std::back_inserter(lines));
    }
  }
  return absl::StrJoin(lines, "\n");
}

// An overlap counts how many of one plan's jobs are in another.
struct Overlap {
  std::size_t shared = 0;
  std::size_t renamed = 0;

  // The smaller plan has this many jobs.
  std::size_t size = 0;

  bool is_any() const { return shared + renamed > 0; }

  bool is_most() const { return shared + renamed > size / 2; }
};

Overlap overlap_of(const plan::Plan& earlier, const plan::Plan& later) {
  const JobNames earlier_names = set_of_names(earlier);
  const JobNames later_names = set_of_names(later);

  JobNames gone = earlier_names;
  absl::erase_if(gone, [&](const std::string& name) { return later_names.contains(name); });

  JobNames renamed;
  for (const auto& [old_name, new_name] : renamed_jobs(earlier, gone, later)) {
    renamed.insert(old_name);
  }
  return {earlier_names.size() - gone.size(), renamed.size(),
          std::min(earlier_names.size(), later_names.size())};
}

class LineageSearch {
 public:
  LineageSearch(const PlanVersion& version, bool is_ticked, const JobTable& job_table,
                store::Store* store)
      : version_(version), is_ticked_(is_ticked), job_table_(job_table), store_(store) {
    for (const ProjectRecord& project : job_table.projects()) {
      candidates_[project.id].project = project;
    }

    for (const JobRecord& job : job_table.jobs()) {
      candidates_[job.project].jobs += job.has_left() ? 0 : 1;
    }

    for (const std::string& name : job_names(version.plan)) {
      if (const JobRecord* job = job_table.job(name); job != nullptr && !job->has_left()) {
        ++candidates_[job->project].shared_jobs;
      }
    }
  }

  Lineage of(store::PlanId plan) {
    // This is the way of every tick but the first after a deploy.
    for (const auto& [id, candidate] : candidates_) {
      if (candidate.project.plan == plan && candidate.project.is_deployed()) {
        return {{candidate}};
      }
    }

    Lineage lineage{.earlier_parts = find_earlier_parts()};
    for (const auto& [id, candidate] : candidates_) {
      if (is_ancestor(candidate)) {
        lineage.ancestors.push_back(candidate);
      }
    }

    for (const auto& [id, candidate] : candidates_) {
      if (lineage.ancestors.empty() && is_renamed_from(candidate.project)) {
        lineage.ancestors.push_back(candidate);
      }
    }

    std::ranges::stable_sort(lineage.ancestors, std::greater(), [&](const Ancestor& ancestor) {
      return std::tuple(has_its_name(ancestor.project), ancestor.shared_jobs,
                        ancestor.project.source == version_.source);
    });
    return lineage;
  }

 private:
  bool has_its_name(const ProjectRecord& project) const {
    return !project.name.empty() && project.name == version_.plan.project;
  }

  bool has_another_name(const ProjectRecord& project) const {
    return !project.name.empty() && !version_.plan.project.empty() && !has_its_name(project);
  }

  // Other projects may have parts of the same name.
  std::set<store::PlanId> find_earlier_parts() {
    std::set<store::PlanId> seen;
    std::set<store::PlanId> parts;

    for (const JobRecord& job : job_table_.jobs()) {
      if (version_.part.empty() || job.part != version_.part || job.has_left() ||
          !seen.insert(job.plan).second) {
        continue;
      }

      const ProjectRecord& project = job_table_.project(job.project);
      if (has_its_name(project) ||
          (!has_another_name(project) && overlap_with(job.plan).is_any())) {
        parts.insert(job.plan);
        projects_with_part_.insert(project.id);
      }
    }
    return parts;
  }

  bool is_ancestor(const Ancestor& candidate) const {
    const ProjectRecord& project = candidate.project;
    const bool has_same_source = project.is_deployed() && project.source == version_.source;

    if (has_its_name(project)) {
      return true;
    }
    if (has_another_name(project)) {
      const auto is_named_so = [&](const ProjectRecord& other) { return has_its_name(other); };
      return has_same_source && std::ranges::none_of(job_table_.projects(), is_named_so) &&
             overlap_with(project.plan).is_most();
    }
    if (!version_.part.empty()) {
      return candidate.shared_jobs > 0 || projects_with_part_.contains(project.id);
    }

    // A script may build one project after another into a file, and register each.
    if (has_same_source) {
      return is_ticked_ || project.tick || candidate.shared_jobs > 0 ||
             overlap_with(project.plan).is_any();
    }

    // A later plan of format 1 took over the jobs that it shared with an earlier one.
    if (candidate.shared_jobs == 0 && project.is_deployed()) {
      return false;
    }
    const Overlap overlap = overlap_with(project.plan);
    return overlap.shared > 0 && overlap.is_most();
  }

  // Format 1 did not record the file that a project was ticked from.
  bool is_renamed_from(const ProjectRecord& project) const {
    return is_ticked_ && project.tick && !project.is_deployed() &&
           overlap_with(project.plan).is_most();
  }

  Overlap overlap_with(store::PlanId plan) const {
    return overlap_of(stored_plan(*store_, plan), version_.plan);
  }

  const PlanVersion& version_;
  bool is_ticked_;
  const JobTable& job_table_;
  store::Store* store_;

  std::map<store::ProjectId, Ancestor> candidates_;
  std::set<store::ProjectId> projects_with_part_;
};

}  // namespace

std::multimap<std::string, std::string> renamed_jobs(const plan::Plan& earlier,
                                                     const JobNames& names,
                                                     const plan::Plan& later) {
  // PBC jobs are compared on a date that both plans have, if there is one.
  const time::Day common = std::max(earlier.dates.first, later.dates.first);
  const bool has_common = common <= std::min(earlier.dates.last, later.dates.last);
  const auto trait_in = [&](const plan::Plan& plan, const plan::Job& job) {
    const bool is_batch = std::holds_alternative<plan::Batch>(job.work);
    return trait_of(plan, job, is_batch && has_common ? common : store::all_dates.first);
  };

  const JobNames earlier_names = set_of_names(earlier);
  absl::flat_hash_map<std::string, std::set<std::string>> new_names_by_trait;
  for (const plan::Job& job : later.jobs) {
    if (const std::string& name = later.expressions.strings[job.name];
        !earlier_names.contains(name)) {
      new_names_by_trait[trait_in(later, job)].insert(name);
    }
  }
  new_names_by_trait.erase("");

  std::multimap<std::string, std::string> renamed;
  for (const plan::Job& job : earlier.jobs) {
    const std::string& name = earlier.expressions.strings[job.name];
    if (names.contains(name)) {
      for (const std::string& new_name : new_names_by_trait[trait_in(earlier, job)]) {
        renamed.emplace(name, new_name);
      }
    }
  }
  return renamed;
}

bool Lineage::includes(store::ProjectId id) const {
  return std::ranges::any_of(ancestors, [&](const Ancestor& one) { return one.project.id == id; });
}

Lineage lineage_of(const PlanVersion& version, store::PlanId id, bool is_ticked,
                   const JobTable& job_table, store::Store* store) {
  return LineageSearch(version, is_ticked, job_table, store).of(id);
}

}  // namespace pwc::scheduler
