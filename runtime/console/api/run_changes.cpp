// These routes change runs that the store has: one that the path names, or a selection.

#include <algorithm>
#include <set>

#include <absl/container/flat_hash_map.h>

#include "runtime/console/api/change_answer.h"
#include "runtime/console/api/routes.h"
#include "runtime/operations/times.h"
#include "runtime/report/change_wording.h"
#include "runtime/report/json_values.h"
#include "runtime/report/wording.h"
#include "runtime/support/first_few.h"
#include "runtime/support/prose.h"

namespace pwc::console::api {
namespace {

operations::RunSelection runs_to_change(const Call& call) {
  if (call.path.empty()) {
    return call.parameters.selection();
  }

  const operations::RunName run = call.run();
  return {.ids = {run.id},
          .dates = call.parameters.has("date") ? std::optional(run.dates) : std::nullopt};
}

void add_remarks(ChangeAnswer& answer, const Call& call, const operations::Repair& repair,
                 std::optional<store::State> state) {
  for (const auto& [omission, count] : repair.omitted) {
    answer.leave_out(count, report::reason_for(omission, state.value_or(store::State::Waiting)));
  }

  if (repair.running > 0) {
    std::vector<std::string> ids;
    for (const store::Record& run : repair.runs) {
      if (run.progress.state == store::State::Running) {
        ids.push_back(run.id);
      }
    }
    answer.refusal = report::describe_running(repair.running) + ": " + support::first_few(ids);
  }

  answer.say_paused(repair.paused);
  if (state == store::State::Waiting && !repair.runs.empty()) {
    answer.say_who_is_there(operations::runners_of(call.context, repair.runs), "to run them");
  }
}

operations::RerunRequest read_rerun(const Call& call, const ChangeAnswer& answer) {
  const Parameters& parameters = call.parameters;
  const bool deletes_data = parameters.flag("cleanup");
  const bool keeps_flags = parameters.flag("keep_flags");

  operations::RerunRequest request{.runs = runs_to_change(call),
                                   .only_outdated = parameters.flag("changed"),
                                   .downstream = parameters.flag("downstream"),
                                   .resumes = parameters.flag("resume"),
                                   .is_dry_run = answer.is_dry_run(),
                                   .shown = answer.shown()};
  if (request.resumes && (request.only_outdated || deletes_data || keeps_flags)) {
    refuse_parameter("resume", "excludes `changed`, `cleanup` and `keep_flags`");
  }
  if (deletes_data && keeps_flags) {
    refuse_parameter("cleanup", "excludes `keep_flags`");
  }

  if (deletes_data || keeps_flags) {
    request.cleanup = deletes_data ? workflow::Cleanup::Data : workflow::Cleanup::Nothing;
  }
  return request;
}

Json output_rows(std::span<const workflow::OldOutput> outputs) {
  Json rows = Json::array();
  for (const workflow::OldOutput& output : outputs) {
    rows.push_back(Json::object_t{{"uri", output.uri},
                                  {"is_done_flag", output.is_flag},
                                  {"kept_because", report::json_text(output.why_it_stays)}});
  }
  return rows;
}

http::Response rerun_runs(const Call& call) {
  ChangeAnswer answer(call.parameters);
  const operations::RerunRequest request = read_rerun(call, answer);

  absl::flat_hash_map<std::string, std::vector<workflow::OldOutput>> outputs;
  const operations::Repair repair =
      operations::rerun(call.context, request, [&](const operations::RunOutput& old) {
        outputs[old.run].push_back(old.output);
        if (old.output.why_it_stays.empty()) {
          ++(old.output.is_flag ? answer.losses.done_flags : answer.losses.outputs);
        }
      });

  for (std::size_t index = 0; index < repair.runs.size(); ++index) {
    const store::Record& run = repair.runs[index];

    if (Json* row = answer.add_run(run, store::State::Waiting)) {
      (*row)["is_downstream"] = index >= repair.selected;
      (*row)["outputs"] = output_rows(outputs[run.id]);
    }
  }

  answer.say(report::describe_rerun(repair, request));
  add_remarks(answer, call, repair, store::State::Waiting);
  return answer.finish(EqualCommand(call.context, "rerun")
                           .selection(request.runs)
                           .flag("outdated", request.only_outdated)
                           .flag("downstream", request.downstream)
                           .flag("resume", request.resumes)
                           .flag("cleanup", request.cleanup == workflow::Cleanup::Data)
                           .flag("keep-flags", request.cleanup == workflow::Cleanup::Nothing)
                           .json(),
                       repair.digest);
}

http::Response mark_runs(const Call& call) {
  ChangeAnswer answer(call.parameters);
  const std::string state = call.parameters.required_text("state");
  const operations::MarkRequest request{runs_to_change(call),
                                        read_given_state(call.parameters).value(),
                                        answer.is_dry_run(), answer.shown()};

  const operations::Repair repair = operations::mark(call.context, request);
  for (const store::Record& run : repair.runs) {
    answer.add_run(run, request.state);
  }

  answer.say(report::describe_mark(repair, request));
  add_remarks(answer, call, repair, request.state);
  return answer.finish(
      EqualCommand(call.context, "mark").word(state).selection(request.runs).json(), repair.digest);
}

http::Response stop_runs(const Call& call) {
  ChangeAnswer answer(call.parameters);
  operations::StopRequest request{
      .runs = runs_to_change(call), .is_dry_run = answer.is_dry_run(), .shown = answer.shown()};

  // A request waits no longer than the command does unless told.
  const auto longest = std::chrono::floor<std::chrono::seconds>(request.patience).count();
  request.patience =
      std::chrono::seconds(call.parameters.integer("wait", 0, longest).value_or(longest));

  const operations::StopResult result = operations::stop(call.context, request);
  for (const store::Record& run : result.runs) {
    answer.add_run(run);
  }
  for (const std::string& line : report::describe_stop(result, request.is_dry_run)) {
    answer.say(line);
  }

  const std::size_t waiting = std::ranges::count_if(
      result.left_alone,
      [](const store::Record& run) { return run.progress.state == store::State::Waiting; });
  answer.leave_out(waiting,
                   "waiting and not under way; a pause, or a mark as suspended, keeps a run from "
                   "starting");
  answer.leave_out(result.left_alone.size() - waiting, "neither running nor waiting");

  return answer.finish(EqualCommand(call.context, "stop").selection(request.runs).json(),
                       result.digest);
}

// The command takes only ids, and each of those means one run of the dates.
Json deletion_command(const Call& call, const operations::DeleteRequest& request,
                      std::span<const store::Record> runs) {
  EqualCommand command(call.context, "delete");
  std::set<std::string> ids;

  for (const store::Record& run : runs) {
    if (!ids.insert(run.id).second) {
      return nullptr;
    }
    command.word(run.id);
  }

  const std::optional<time::DateRange> dates = request.runs.dates;
  command.option("date", dates ? operations::format_range(*dates) : "");

  // A run that was chosen by its state may not be the latest with its id.
  const bool is_dated = std::ranges::all_of(runs, [](const store::Record& run) {
    return run.id != run.key.name || run.id.find(time::format_date(run.date)) != std::string::npos;
  });
  const bool is_exact = is_dated || !request.runs.ids.empty() || (dates && dates->size() == 1);
  return is_exact && !runs.empty() ? command.json() : Json();
}

http::Response delete_runs(const Call& call) {
  ChangeAnswer answer(call.parameters);
  const operations::DeleteRequest request{runs_to_change(call), answer.is_dry_run(),
                                          answer.shown()};

  const operations::Repair repair = operations::delete_selected(call.context, request);
  for (const store::Record& run : repair.runs) {
    answer.add_run(run);
  }

  answer.losses.records = std::ssize(repair.runs);
  answer.say(support::counted(answer.losses.records, "run") +
             (request.is_dry_run ? " would be deleted" : " deleted"));
  if (!repair.runs.empty()) {
    answer.say(
        "note: what needs a deleted run waits until a backfill registers it again; no tick does "
        "that for a run that was due already");
  }

  add_remarks(answer, call, repair, std::nullopt);
  return answer.finish(deletion_command(call, request, repair.runs), repair.digest);
}

}  // namespace

void add_run_change_routes(Router& router) {
  const auto add = [&](const std::string& action, const Names& options, const Handler& handler) {
    router.post("/runs/{id}/" + action, with_change_names(options + Names{"date"}), handler);
    router.post("/actions/" + action, with_change_names(options + selection_in_body), handler);
  };

  add("rerun", {"changed", "downstream", "resume", "cleanup", "keep_flags"}, rerun_runs);
  add("mark", {"state"}, mark_runs);
  add("stop", {"wait"}, stop_runs);
  add("delete", {}, delete_runs);
}

}  // namespace pwc::console::api
