#include "runtime/operations/lookup.h"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "runtime/operations/error.h"
#include "runtime/operations/loaded_plan.h"
#include "runtime/operations/similar_names.h"

namespace pwc::operations {

std::unique_ptr<store::Store> open_existing_store(const Context& context, store::Purpose purpose) {
  if (!store::exists(context.store)) {
    throw Error(Error::Kind::NoStore, "there is no job store at " + context.store.file.string());
  }
  return store::open(context.store, purpose);
}

std::unique_ptr<store::Store> open_for_change(const Context& context, bool is_dry_run) {
  return open_existing_store(context, is_dry_run ? store::Purpose::Read : store::Purpose::Write);
}

std::vector<time::Day> dates_in_use(store::Store& store, time::DateRange dates) {
  constexpr time::Day days_at_once = 128;
  const time::Day last = std::min(dates.last, store.last_date().value_or(dates.last));

  std::vector<time::Day> days;
  for (auto first = store.next_date(dates.first); first && *first <= last;
       first = store.next_date(*first + days_at_once)) {
    for (time::Day day = *first; day < *first + days_at_once && day <= last; ++day) {
      days.push_back(day);
    }
  }
  return days;
}

// A store has no index of ids, but a PBC run's id is in its key. An action's id is `NAME@NUMBER`.
std::optional<store::Record> look_up_run(store::Store& store, const RunName& name) {
  if (name.id.find('@') != std::string::npos) {
    return store.find(name.id, name.dates);
  }

  std::vector<store::RunKey> keys;
  for (const time::Day date : dates_in_use(store, name.dates)) {
    keys.push_back({date * time::seconds_per_day, name.id});
  }

  std::optional<store::Record> latest;
  for (std::optional<store::Record>& record : store.find_all(keys)) {
    if (record && record->id == name.id) {
      latest = std::move(record);
    }
  }
  return latest;
}

store::Record find_run(store::Store& store, const RunName& name) {
  if (std::optional<store::Record> record = look_up_run(store, name)) {
    return *record;
  }

  throw Error(
      Error::Kind::NoSuchRun,
      fmt::format("the store has no run `{}`: its date was never run, or no job has that id",
                  name.id),
      name.id, similar_ids(store, name.id));
}

std::vector<store::ProjectRecord> chosen_projects(store::Store& store, const std::string& choice) {
  std::vector<store::ProjectRecord> projects = store.projects();
  if (choice.empty()) {
    return projects;
  }

  const bool is_name = std::ranges::count(projects, choice, &store::ProjectRecord::name) > 0;
  std::erase_if(projects, [&](const store::ProjectRecord& project) {
    return is_name ? project.name != choice
                   : project_word(project.id, "") != choice &&
                         project.source.path != source_path(choice);
  });
  if (projects.empty()) {
    throw Error(
        Error::Kind::NoSuchProject,
        fmt::format("the store has no project that is named `{}`, or was deployed from there",
                    choice));
  }
  return projects;
}

std::string project_word(store::ProjectId id, const std::string& name) {
  return name.empty() ? std::to_string(static_cast<std::int64_t>(id)) : name;
}

std::map<store::PlanId, std::vector<std::string>> jobs_by_plan(
    store::Store& store, const std::string& project, const std::vector<std::string>& names) {
  const std::vector<store::ProjectRecord> projects = chosen_projects(store, project);
  std::set<std::string> missing(names.begin(), names.end());

  std::map<store::PlanId, std::vector<std::string>> jobs;
  for (const store::JobRecord& job : store.jobs()) {
    if (!job.has_left() &&
        std::ranges::count(projects, job.project, &store::ProjectRecord::id) > 0 &&
        (names.empty() || missing.erase(job.name) > 0)) {
      jobs[job.plan].push_back(job.name);
    }
  }

  if (!missing.empty()) {
    throw Error(Error::Kind::NoSuchJob,
                fmt::format("the {} has no job `{}`", project.empty() ? "store" : "project",
                            *missing.begin()));
  }
  return jobs;
}

}  // namespace pwc::operations
