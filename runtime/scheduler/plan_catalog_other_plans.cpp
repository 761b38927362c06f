// These find who makes a product in other plans than its consumer's.

#include <filesystem>
#include <set>
#include <stdexcept>

#include "runtime/plan/mounts.h"
#include "runtime/scheduler/plan_catalog_members.h"

namespace pwc::scheduler {
namespace {

// A URI that leads out of its mount has no path. A look for it reports that fault.
std::optional<std::filesystem::path> mounted_path(const plan::Plan& plan, const std::string& uri) {
  try {
    const std::optional<plan::LocalPlace> place = plan::local_place(plan.mounts, uri);
    if (place && place->is_mounted) {
      return (std::filesystem::path(place->folder) / place->path).lexically_normal();
    }
    return std::nullopt;
  } catch (const std::invalid_argument&) {
    return std::nullopt;
  }
}

// Two plans may keep the data of one URI in different places.
bool is_mounted_apart(const std::string& uri, const plan::Plan& one, const plan::Plan& other) {
  const auto here = mounted_path(one, uri);
  const auto there = mounted_path(other, uri);
  return here && there && here != there;
}

}  // namespace

// Another plan may know other name nodes and flags, so it is also asked as it would read the need.
std::vector<plan::Run> PlanCatalog::foreign_producers(Member& member, const plan::Need& need,
                                                      time::Day day) {
  plan::Producers& producers = producers_in(member);
  const auto name_there = [&](const std::string& path, const plan::DoneFlag& flag) {
    return plan::product_name(member.plan->naming, "", path, flag);
  };

  const plan::DoneFlag& flag = need.name.done_flag;
  std::set<plan::ProductName> names{need.name, name_there(need.as_written(), flag)};
  if (flag && !flag->empty()) {
    names.insert(name_there(plan::flag_path(need.name.text, *flag), std::nullopt));
  }

  std::vector<plan::Run> runs;
  for (const plan::ProductName& name : names) {
    const std::vector<plan::Run> more = producers.of(name, day);
    if (more.size() > runs.size()) {
      runs = more;
    }
  }
  return member.renumbered(std::move(runs));
}

// To a worker, plans that are only ever registered may be pieces of one graph, as in Patriot.
bool PlanCatalog::are_apart(const JobRecord& one, const JobRecord& other) const {
  const auto stands_alone = [&](const JobRecord& job) {
    const ProjectRecord& project = job_table_.project(job.project);
    return project.tick || !project.name.empty();
  };
  return one.project != other.project &&
         (has_own_plan_ || stands_alone(one) || stands_alone(other));
}

std::vector<plan::Run> PlanCatalog::other_producers(const plan::Need& need,
                                                    const plan::Run& consumer) {
  std::vector<plan::Run> runs;
  std::optional<bool> is_made_at_home;

  for (auto& [id, member] : members_->by_id) {
    if (!member.is_in_use || member.some_job == nullptr || &member == entry(consumer).member) {
      continue;
    }

    if (are_apart(job_record(consumer), *member.some_job)) {
      is_made_at_home = is_made_at_home ? *is_made_at_home : !producers(need, consumer).empty();
      if (*is_made_at_home) {
        continue;
      }
    }

    const std::vector<plan::Run> more = foreign_producers(member, need, consumer.moment.day);
    if (!more.empty() && !is_mounted_apart(need.as_written(), plan(consumer), *member.plan)) {
      runs.insert(runs.end(), more.begin(), more.end());
    }
  }
  return only_current(std::move(runs));
}

std::vector<plan::Run> PlanCatalog::nearest_producers(const plan::Need& need,
                                                      const plan::Run& consumer) {
  for (auto latest = members_->by_id.rbegin(); latest != members_->by_id.rend(); ++latest) {
    Member& member = latest->second;
    if (member.some_job == nullptr || &member == entry(consumer).member) {
      continue;
    }

    std::vector<plan::Run> runs =
        only_current(foreign_producers(member, need, consumer.moment.day));
    if (!runs.empty()) {
      return runs;
    }
  }
  return {};
}

std::vector<std::vector<plan::Run>> PlanCatalog::former_producers(const plan::Need& need,
                                                                  const plan::Run& consumer,
                                                                  const plan::Run& producer) {
  Member& present = *entry(producer).member;
  const JobRecord& job = job_record(producer);
  std::vector<std::vector<plan::Run>> all;

  for (const auto& [id, last_date] : members_->former[job.project]) {
    Member& member = members_->by_id.at(id);
    if (&member == &present || last_date < producer.moment.day ||
        !templates_in(member, job.name).empty()) {
      continue;
    }

    std::vector<plan::Run> runs = foreign_producers(member, need, consumer.moment.day);
    std::erase_if(
        runs, [&](const plan::Run& run) { return !templates_in(present, job_name(run)).empty(); });
    if (!runs.empty()) {
      all.push_back(std::move(runs));
    }
  }
  return all;
}

}  // namespace pwc::scheduler
