#include "compiler/backend/oozie/job_names.h"

#include <algorithm>
#include <map>

#include <absl/strings/str_cat.h>
#include <fmt/core.h>

#include "compiler/backend/common/identifiers.h"
#include "runtime/plan/describe.h"

namespace pwc::backend::oozie {
namespace {

// No identifier has a dot.
std::string numbered(const std::string& identifier, std::size_t number) {
  return number == 1 ? identifier : fmt::format("{}.{}", identifier, number);
}

struct TemplatesOfName {
  std::size_t count = 0;

  // Templates that never run on the same day share their flags, so that a consumer need not tell
  // them apart. These are the days of each such group.
  std::vector<time::DaySet> groups;

  // The result is the number of the group.
  std::size_t join(const time::DaySet& days) {
    auto group = std::ranges::find_if(groups, [&](time::DaySet taken) {
      taken &= days;
      return taken.empty();
    });
    if (group == groups.end()) {
      group = groups.emplace(groups.end());
    }

    *group |= days;
    return group - groups.begin() + 1;
  }
};

}  // namespace

support::Store<plan::JobId, JobNames> name_jobs(const plan::Plan& plan) {
  std::vector<std::string> names;
  for (const plan::Job& job : plan.jobs) {
    if (plan.has_schedule(job)) {
      names.push_back(plan.expressions.strings[job.name]);
    }
  }

  const std::map<std::string, std::string> identifiers = make_identifiers(names, {});
  std::map<std::string, TemplatesOfName> by_identifier;
  support::Store<plan::JobId, JobNames> named;

  for (const plan::Job& job : plan.jobs) {
    // The copy of a workflow that is started directly is named after its properties file.
    if (!plan.has_schedule(job)) {
      named.add({});
      continue;
    }

    const std::string& identifier = identifiers.at(plan.expressions.strings[job.name]);
    TemplatesOfName& templates = by_identifier[identifier];
    JobNames entry{numbered(identifier, ++templates.count)};

    const auto* daily = std::get_if<plan::Daily>(&plan.schedules[job.schedule]);
    if (daily != nullptr && !job.products.empty()) {
      const std::string producer = numbered(identifier, templates.join(daily->days));

      for (const plan::Entry& product : job.products) {
        const std::string folder = make_identifier(describe(plan.expressions, product.text), {});
        entry.flags.push_back(
            {identifier,
             absl::StrCat("${pwcFlags}/", folder, "/", producer, "/${YEAR}-${MONTH}-${DAY}"),
             "_SUCCESS"});
      }
    }
    named.add(std::move(entry));
  }
  return named;
}

}  // namespace pwc::backend::oozie
