#include <algorithm>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "compiler/dependencies/pattern_fits.h"
#include "compiler/inspect/flow.h"
#include "compiler/inspect/run_formats.h"
#include "runtime/plan/describe.h"

namespace pwc::inspect {
namespace {

std::vector<Detail> details_of_template(const plan::Plan& plan, plan::JobId id) {
  const plan::Job& job = plan.jobs[id];
  std::vector<Detail> details{
      {"source", fmt::format("{}:{}", plan.expressions.strings[job.file], job.line)}};

  const auto add = [&](std::string_view label, const plan::List& list) {
    for (const plan::Entry& entry : list) {
      details.push_back({label, plan::describe(plan.expressions, entry.text)});
    }
  };
  add("requires", job.needs);
  add("produces", job.products);

  if (const std::optional<std::int64_t> deadline = deadline_of(plan, id)) {
    details.push_back({"deadline", time::format_seconds(*deadline) + " after it is due"});
  }
  for (const plan::Pool& pool : plan.pools) {
    if (!dependencies::fits_of(plan, job, pool.patterns).empty()) {
      details.push_back({"pool", pool.name});
    }
  }

  if (const auto* action = std::get_if<plan::Action>(&job.work)) {
    add("workflow", {{action->app_path}});
  } else {
    for (const plan::Step& step : std::get<plan::Batch>(job.work).steps) {
      add("command", step.commands);
    }
  }
  return details;
}

}  // namespace

// What a later template adds comes after the details of its kind.
std::vector<Detail> details_of(const plan::Plan& plan, const std::vector<plan::JobId>& templates) {
  std::vector<Detail> details;
  std::set<std::pair<std::string_view, std::string>> seen;

  for (const plan::JobId id : templates) {
    for (Detail& detail : details_of_template(plan, id)) {
      if (seen.emplace(detail.label, detail.value).second) {
        const auto last = std::find_if(details.rbegin(), details.rend(), [&](const Detail& other) {
          return other.label == detail.label;
        });
        details.insert(last != details.rend() ? last.base() : details.end(), std::move(detail));
      }
    }
  }
  return details;
}

}  // namespace pwc::inspect
