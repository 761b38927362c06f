#include "runtime/operations/pauses.h"

#include <algorithm>
#include <set>
#include <utility>

#include <absl/strings/strip.h>
#include <fmt/core.h>

#include "runtime/operations/audit.h"
#include "runtime/operations/error.h"
#include "runtime/operations/filter.h"
#include "runtime/operations/lookup.h"
#include "runtime/operations/similar_names.h"
#include "runtime/scheduler/timing.h"

namespace pwc::operations {
namespace {

constexpr const char* pause_action = "pause";
constexpr const char* resume_action = "resume";

// A job that has left its project may come back, and so can still be resumed.
std::vector<store::JobRecord> matching_jobs(store::Store& store, const PauseRequest& request) {
  const Filter filter(request.pattern, Error::Kind::BadJobPattern);

  std::vector<store::JobRecord> jobs;
  std::vector<std::string> names;
  for (const store::JobRecord& job : store.jobs()) {
    if (job.has_left() && !job.is_paused) {
      continue;
    }

    names.push_back(job.name);
    const std::string undated(absl::StripSuffix(job.name, "_{date}"));
    if (filter.matches(job.name) || filter.matches(undated)) {
      jobs.push_back(job);
    }
  }

  if (jobs.empty()) {
    throw Error(Error::Kind::NoSuchJob,
                fmt::format("no job's name holds a match of `{}`", request.pattern), "",
                similar_names(request.pattern, names));
  }
  return jobs;
}

std::size_t count_runs_of(const std::vector<std::string>& jobs,
                          const std::vector<store::Record>& runs) {
  const std::set<std::string> names(jobs.begin(), jobs.end());
  return std::ranges::count_if(runs,
                               [&](const store::Record& run) { return names.contains(run.job); });
}

}  // namespace

Pauses read_pauses(store::Store& store) {
  Pauses pauses;
  for (const store::JobRecord& job : store.jobs()) {
    if (job.is_paused && !job.has_left()) {
      pauses.try_emplace(job.name);
    }
  }
  if (pauses.empty()) {
    return pauses;
  }

  store.audit_log().for_each_about_names([&](const store::AuditRecord& record) {
    if (!is_about_pause(record)) {
      return;
    }
    for (const std::string& name : record.names) {
      if (const auto pause = pauses.find(name); pause != pauses.end()) {
        pause->second = record.action == pause_action ? Pause{record.actor, record.time} : Pause();
      }
    }
  });
  return pauses;
}

bool is_about_pause(const store::AuditRecord& record) {
  return record.action == pause_action || record.action == resume_action;
}

std::string describe(const Pause& pause) {
  if (pause.actor.user.empty()) {
    return "paused under an earlier name";
  }
  return fmt::format("paused by {} since {}", describe(pause.actor),
                     scheduler::format_time(pause.since, time::Zone()));
}

PauseResult set_paused(const Context& context, const PauseRequest& request) {
  if (request.pattern.empty()) {
    throw Error(Error::Kind::BadJobPattern, "the pattern is empty; `.` matches every job");
  }

  const auto store = open_existing_store(
      context, request.is_dry_run ? store::Purpose::Read : store::Purpose::Write);
  store::AuditRecord audit = begin_audit_record(
      context, request.pauses ? pause_action : resume_action, "pattern " + request.pattern);
  PauseResult result;

  {
    using Access = store::Store::Access;
    store::Transaction transaction(*store, request.is_dry_run ? Access::Read : Access::Write);

    std::vector<store::JobRecord> changed;
    for (store::JobRecord& job : matching_jobs(*store, request)) {
      if (std::exchange(job.is_paused, request.pauses) == request.pauses) {
        result.unchanged.push_back(job.name);
      } else {
        result.changed.push_back(job.name);
        changed.push_back(std::move(job));
      }
    }

    if (!request.is_dry_run && !changed.empty()) {
      audit.names = result.changed;
      store->put_jobs(changed);
      store->audit_log().add(audit);
      transaction.commit();
      store->sync();
    }
  }

  const store::Transaction reading(*store, store::Store::Access::Read);
  result.running = count_runs_of(result.changed, store->running());
  result.waiting = count_runs_of(result.changed, store->waiting());
  return result;
}

}  // namespace pwc::operations
