// These routes work from the plans that the store has.

#include <algorithm>
#include <limits>

#include <fmt/core.h>

#include "runtime/console/api/change_answer.h"
#include "runtime/console/api/routes.h"
#include "runtime/operations/backfill.h"
#include "runtime/operations/project_list.h"
#include "runtime/operations/times.h"
#include "runtime/report/change_wording.h"
#include "runtime/report/json_values.h"
#include "runtime/report/simulation_wording.h"
#include "runtime/report/wording.h"

namespace pwc::console::api {
namespace {

const Names planned_run_names{"project", "dates", "filter", "jobs"};

// Each date is worked out even if the filter leaves nothing of it.
constexpr time::Day max_planned_dates = 3660;

operations::Selection read_planned_runs(const Parameters& parameters) {
  const operations::RunSelection runs = parameters.selection();
  if (!runs.dates || runs.dates->size() > max_planned_dates) {
    refuse_parameter("dates", fmt::format("must be given, and be {} at most", max_planned_dates));
  }
  return {.dates = *runs.dates, .filter = runs.filter, .jobs = runs.jobs};
}

scheduler::RegistrationOptions read_registration(const Parameters& parameters) {
  using Known = scheduler::RegistrationOptions::Known;
  using Priority = std::numeric_limits<std::int32_t>;

  scheduler::RegistrationOptions options{
      .state = read_given_state(parameters),
      .priority = parameters.integer("priority", Priority::min(), Priority::max()),
      .restarts_downstream = parameters.flag("downstream")};

  const bool resets = parameters.flag("reset");
  const bool requires_known = parameters.flag("known_only");
  if (resets && requires_known) {
    refuse_parameter("reset", "excludes `known_only`");
  }
  if (resets || requires_known) {
    options.known = resets ? Known::Reset : Known::Require;
  }
  return options;
}

// The command takes one plan file, which it deploys.
Json registration_command(const Call& call, const operations::BackfillRequest& request,
                          std::span<const std::string> plan_paths) {
  using Known = scheduler::RegistrationOptions::Known;
  const scheduler::RegistrationOptions& options = request.options;

  if (plan_paths.size() != 1 || plan_paths.front().empty()) {
    return nullptr;
  }
  return EqualCommand(call.context, "register")
      .word(plan_paths.front())
      .word(operations::format_range(request.selection.dates))
      .jobs(request.selection.jobs)
      .option("filter", request.selection.filter)
      .flag("reset", options.known == Known::Reset)
      .flag("known-only", options.known == Known::Require)
      .flag("downstream", options.restarts_downstream)
      .option("state", options.state ? std::string(store::name_of(*options.state)) : "")
      .option("priority", options.priority ? std::to_string(*options.priority) : "")
      .json();
}

http::Response backfill_runs(const Call& call) {
  ChangeAnswer answer(call.parameters);
  const operations::BackfillRequest request{read_planned_runs(call.parameters), read_project(call),
                                            read_registration(call.parameters), answer.is_dry_run(),
                                            answer.shown()};
  const operations::Backfill backfill = operations::backfill(call.context, request);

  for (std::size_t index = 0; index < backfill.runs.size(); ++index) {
    if (Json* row = answer.add_run(backfill.runs[index], backfill.states[index])) {
      (*row)["is_downstream"] = index >= backfill.selected;
    }
  }

  const scheduler::Registration& counts = backfill.registration;
  answer.say(report::describe_registration(counts, request.options, request.is_dry_run));
  for (const std::string& line : report::messages_on(counts)) {
    answer.say(line);
  }
  answer.leave_out(counts.added + counts.known - backfill.selected, "registered already");

  if (std::ranges::count(backfill.states, store::State::Running) > 0 &&
      (request.options.restarts_downstream ||
       request.options.known == scheduler::RegistrationOptions::Known::Reset)) {
    answer.say("warning: a run that is running is left to end, and its result is then dropped");
  }

  if (std::ranges::count(backfill.states, store::State::Waiting) > 0) {
    answer.say_paused(backfill.paused);
    answer.say_who_is_there(operations::runners_of(call.context, backfill.runs), "to run them");
  }
  return answer.finish(registration_command(call, request, backfill.plan_paths), backfill.digest);
}

http::Response simulate_runs(const Call& call) {
  constexpr std::int64_t usual_slots = 2;
  constexpr std::int64_t max_slots = 100'000;

  Pager pager(call.parameters, /*usual_limit=*/100, /*most=*/10'000);
  const operations::StoredSimulationRequest request{
      read_planned_runs(call.parameters), read_project(call),
      static_cast<std::size_t>(
          call.parameters.integer("slots", 1, max_slots).value_or(usual_slots)),
      call.parameters.flag("timings")};
  const operations::Simulated simulated = operations::simulate_stored(call.context, request);

  const bool only_trouble = call.parameters.flag("only_trouble");
  Json rows = Json::array();
  for (const operations::SimulatedRun& run : simulated.runs) {
    const bool is_trouble = run.state != store::State::Succeeded || run.is_late == true;
    if ((is_trouble || !only_trouble) && pager.takes_row()) {
      rows.push_back(report::simulated_row(run, request.is_timed));
    }
  }

  const scheduler::Tally& tally = simulated.tally;
  return json_response(
      Json::object_t{{"summary", report::describe_simulation(simulated, request.slots)},
                     {"count", tally.total()},
                     {"never_start", tally.total() - tally[store::State::Succeeded]},
                     {"runs", std::move(rows)},
                     {"next", pager.next()}});
}

http::Response list_stored_projects(const Call& call) {
  Pager pager(call.parameters, /*usual_limit=*/1000, /*most=*/1000);
  Json rows = Json::array();

  for (const store::ProjectRecord& project : operations::list_projects(call.context)) {
    if (pager.takes_row()) {
      rows.push_back(Json::object_t{{"number", static_cast<std::int64_t>(project.id)},
                                    {"name", report::json_text(project.name)},
                                    {"deployed_from", report::json_text(project.source.path)}});
    }
  }
  return json_response(Json::object_t{{"projects", std::move(rows)}, {"next", pager.next()}});
}

}  // namespace

void add_backfill_routes(Router& router) {
  router.get("/projects", paging_names, list_stored_projects);

  router.post("/actions/backfill",
              with_change_names(planned_run_names +
                                Names{"reset", "known_only", "downstream", "state", "priority"}),
              backfill_runs);
  router.post("/actions/simulate",
              planned_run_names + paging_names + Names{"slots", "timings", "only_trouble"},
              simulate_runs);
}

}  // namespace pwc::console::api
