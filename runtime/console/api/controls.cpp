// These routes act on jobs, products and whole projects.

#include <absl/strings/str_join.h>
#include <fmt/format.h>

#include "runtime/console/api/change_answer.h"
#include "runtime/console/api/routes.h"
#include "runtime/operations/queued_trials.h"
#include "runtime/report/change_wording.h"
#include "runtime/report/wording.h"
#include "runtime/support/prose.h"

namespace pwc::console::api {
namespace {

operations::PauseRequest read_pause(const Call& call) {
  if (!call.path.empty()) {
    return {.jobs = {call.path.at("name")}};
  }

  if (call.parameters.has("pattern") == call.parameters.has("jobs")) {
    refuse_parameter("pattern", "or else `jobs` must be given");
  }
  return {.pattern = call.parameters.text("pattern").value_or(""),
          .jobs = call.parameters.selection().jobs};
}

http::Response set_jobs_paused(const Call& call, bool pauses) {
  ChangeAnswer answer(call.parameters);
  operations::PauseRequest request = read_pause(call);
  request.pauses = pauses;
  request.is_dry_run = answer.is_dry_run();
  request.shown = answer.shown();

  const operations::PauseResult result = operations::set_paused(call.context, request);
  for (const std::string& job : result.changed) {
    answer.add_job(job);
  }

  answer.say(report::describe_pause(result, request));
  answer.leave_out(pauses ? result.running : 0, "running, and left to go on; a stop ends one");

  EqualCommand command(call.context, pauses ? "pause" : "resume");
  if (request.jobs.empty()) {
    command.word(request.pattern);
  } else {
    command.shell_text(absl::StrJoin(request.jobs, "\\|", [](std::string* text, const auto& job) {
      *text += report::exact_pattern(job);
    }));
  }
  return answer.finish(command.json(), result.digest);
}

http::Response provide_product(const Call& call) {
  ChangeAnswer answer(call.parameters);
  const operations::ProvideRequest request{call.parameters.required_text("product"),
                                           read_project(call), call.parameters.flag("undo"),
                                           answer.is_dry_run(), answer.shown()};

  const operations::ProvideResult result = operations::provide(call.context, request);
  for (const store::Record& run : result.consumers) {
    answer.add_run(run);
  }
  for (const std::string& line : report::describe_provision(result, request)) {
    answer.say(line);
  }

  if (!request.undoes && !result.timed_out.empty()) {
    answer.say("warning: what has timed out stays so, until it is rerun with its downstream");
  }
  if (!request.undoes && !result.similar.empty()) {
    answer.say(fmt::format("warning: did you mean `{}`?", fmt::join(result.similar, "` or `")));
  }

  answer.has_effect = !result.changed.empty();
  return answer.finish(EqualCommand(call.context, "provide")
                           .word(request.product)
                           .option("project", request.project)
                           .flag("undo", request.undoes)
                           .json(),
                       result.digest);
}

http::Response prune_history(const Call& call) {
  constexpr int max_days = 1'000'000;

  ChangeAnswer answer(call.parameters);
  const operations::PruneRequest request{
      call.parameters.date("before"), call.parameters.integer("keep_days", 1, max_days),
      call.parameters.flag("logs_only"), read_project(call), answer.shown()};
  if (request.before.has_value() == request.keep_days.has_value()) {
    refuse_parameter("before", "or else `keep_days` must be given");
  }

  const std::optional<operations::Pruned> result =
      answer.is_dry_run()
          ? operations::plan_pruning(call.context, request,
                                     [&](const store::Record& run) { answer.add_run(run); })
          : operations::prune(call.context, request);
  const operations::Pruned pruned = result.value_or(operations::Pruned());

  answer.say(report::describe_pruning(result, answer.is_dry_run()));
  if (call.context.store.server) {
    answer.say("note: the files are those on the console's host; other hosts keep theirs");
  }

  answer.losses = {
      .records = pruned.records, .files = pruned.files, .dates_of_tails = pruned.dates_of_tails};
  answer.has_effect = pruned.records + pruned.files + pruned.dates_of_tails > 0;
  return answer.finish(
      EqualCommand(call.context, "prune")
          .option("before", request.before ? time::format_date(*request.before) : "")
          .option("keep-days", request.keep_days ? std::to_string(*request.keep_days) : "")
          .flag("logs-only", request.logs_only)
          .option("project", request.project)
          .json(),
      pruned.digest);
}

http::Response test_alerts(const Call& call) {
  ChangeAnswer answer(call.parameters);
  const operations::TrialRequest request{read_project(call), answer.is_dry_run(), answer.shown()};
  const operations::QueuedTrials trials = operations::queue_trial_alerts(call.context, request);

  for (const alerts::Project& project : trials.projects) {
    std::vector<std::string_view> channels;
    for (const store::Channel channel : project.channels) {
      channels.push_back(store::name_of(channel));
    }

    answer.say(fmt::format("a trial alert{} {} queued to go by {}",
                           project.name.empty() ? "" : " of `" + project.name + "`",
                           request.is_dry_run ? "would be" : "is", fmt::join(channels, " and ")));
  }

  if (trials.pending > 0) {
    answer.say(fmt::format("{} still to be delivered, and not queued again",
                           support::counted(std::int64_t(trials.pending), "earlier trial")));
  }
  answer.say_who_is_there(trials.runners, "to send it");

  // The command can choose a project only by its plan file.
  answer.has_effect = !trials.projects.empty();
  return answer.finish(request.project.empty()
                           ? EqualCommand(call.context, "alerts").flag("test", true).json()
                           : Json(),
                       trials.digest);
}

}  // namespace

void add_control_routes(Router& router) {
  for (const bool pauses : {true, false}) {
    const std::string action = pauses ? "pause" : "resume";
    const Handler handler = [pauses](const Call& call) { return set_jobs_paused(call, pauses); };

    router.post("/jobs/{name}/" + action, with_change_names({}), handler);
    router.post("/actions/" + action, with_change_names({"pattern", "jobs"}), handler);
  }

  router.post("/actions/provide", with_change_names({"product", "project", "undo"}),
              provide_product);
  router.post("/actions/prune", with_change_names({"before", "keep_days", "logs_only", "project"}),
              prune_history);
  router.post("/actions/test-alerts", with_change_names({"project"}), test_alerts);
}

}  // namespace pwc::console::api
