#include "runtime/workflow/interpreter.h"

#include <algorithm>
#include <future>
#include <mutex>
#include <set>
#include <utility>

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "runtime/store/clocks.h"
#include "runtime/support/properties.h"
#include "runtime/workflow/cleanup.h"
#include "runtime/workflow/error_codes.h"
#include "runtime/workflow/errors.h"
#include "runtime/workflow/journal.h"
#include "runtime/workflow/step_operations.h"
#include "runtime/workflow/step_try.h"

namespace pwc::workflow {
namespace {

using store::State;
using store::StepRecord;

store::Duration wait_before_retry(const plan::Retry& retry, std::int32_t number) {
  constexpr std::int64_t max_seconds = std::int64_t{1} << 25;
  const int doublings = retry.doubles ? std::clamp(number - 1, 0, 20) : 0;
  return std::chrono::seconds(std::clamp<std::int64_t>(retry.wait_seconds, 0, max_seconds)
                              << doublings);
}

// A cursor marks where one path through a workflow is.
struct Cursor {
  plan::NodeIndex node = 0;

  // `Journal::find` takes no record from an attempt before this one.
  std::int32_t since = 0;

  std::optional<StepRecord> cause;

  // These are the joins of the forks that the path is in.
  std::vector<plan::NodeIndex> awaited_joins;
};

// This is one run of a workflow or sub-workflow.
class WorkflowRun {
 public:
  // `prefix` starts the paths of its steps.
  WorkflowRun(AttemptContext& context, Journal& journal, plan::WorkflowIndex index,
              std::string prefix, el::RunFacts facts, support::Properties secrets = {})
      : context_(context),
        journal_(journal),
        workflow_(std::get<plan::Action>(context.plan().jobs[context.attempt().run.job].work)
                      .workflows[index]),
        nodes_(workflow_.nodes),
        joins_(plan::joins_of(workflow_)),
        prefix_(std::move(prefix)),
        secrets_(std::move(secrets)),
        facts_(std::move(facts)) {}

  // A run that is asked to stop throws Stopped.
  Ending run(std::int32_t since, const std::stop_token& stop) {
    const std::stop_callback pass_on(stop, [this] { stop_.request_stop(); });

    try {
      if (const std::optional<Cursor> cursor = follow({.since = since})) {
        end({.reason = fmt::format("came to the join `{}` from outside its fork", path_of(*cursor)),
             .cause = cursor->cause});
      }
    } catch (const Stopped&) {
      if (!ending_) {
        throw;
      }
    }
    return ending_.value_or(dead_end_);
  }

 private:
  // The path is followed until it reaches a join, and the result is its cursor there. There is none
  // if the path has ended the workflow, or has run into another.
  std::optional<Cursor> follow(Cursor start) {
    std::optional<Cursor> cursor = std::move(start);

    while (cursor && !std::holds_alternative<plan::Join>(nodes_[cursor->node].kind)) {
      if (stop_.stop_requested()) {
        throw Stopped();
      }
      if (!claim(*cursor)) {
        return std::nullopt;
      }
      cursor = std::visit([&, at = *cursor](const auto& kind) { return pass(kind, at); },
                          nodes_[cursor->node].kind);
    }
    return cursor;
  }

  bool claim(const Cursor& cursor) {
    const std::lock_guard lock(mutex_);
    if (visited_.insert(cursor.node).second) {
      return true;
    }

    dead_end_ = {.reason = fmt::format("two paths came to `{}`, so only one of them could go on to "
                                       "its join",
                                       path_of(cursor)),
                 .cause = cursor.cause};
    return false;
  }

  std::optional<Cursor> pass(const plan::End& /*end*/, const Cursor& /*trail*/) {
    return end({.has_succeeded = true});
  }

  std::optional<Cursor> pass(const plan::Kill& kill, const Cursor& cursor) {
    StepWorkspace workspace(context_, path_of(cursor), stop_.get_token());
    std::string message;

    try {
      message = Renderer(workspace, facts(), secrets_).shown(kill.message);
    } catch (const el::EvaluationError& error) {
      message = error.what();
    }

    const std::string reason =
        fmt::format("ended at the kill node `{}`: {}", path_of(cursor), message);
    workspace.log("== " + reason);
    return end({.reason = reason, .is_killed = true, .cause = cursor.cause});
  }

  std::optional<Cursor> pass(const plan::Unrunnable& node, const Cursor& cursor) {
    return end({.reason = fmt::format("cannot run the node `{}`: {}", path_of(cursor),
                                      string(node.reason)),
                .cause = cursor.cause});
  }

  // Only a fork passes a join.
  static std::optional<Cursor> pass(const plan::Join& /*join*/, const Cursor& cursor) {
    return cursor;
  }

  std::optional<Cursor> pass(const plan::Fork& fork, const Cursor& cursor) {
    note_transition(cursor.node, "*");
    const std::vector<Cursor> arrivals = follow_paths(fork, cursor);
    if (arrivals.size() < fork.paths.size()) {
      return std::nullopt;
    }

    Cursor joined = cursor;
    joined.node = arrivals.front().node;

    for (const Cursor& arrival : arrivals) {
      joined.since = std::max(joined.since, arrival.since);
      joined.cause = joined.cause ? joined.cause : arrival.cause;
    }

    if (std::ranges::count(arrivals, joined.node, &Cursor::node) < std::ssize(arrivals)) {
      return end({.reason = fmt::format("the paths of the fork `{}` came to different joins",
                                        path_of(cursor)),
                  .cause = joined.cause});
    }

    // The join of an outer fork has other paths to wait for.
    if (std::ranges::count(cursor.awaited_joins, joined.node) > 0) {
      return joined;
    }
    return past_join(joined);
  }

  // The result is the paths that have come to a join.
  std::vector<Cursor> follow_paths(const plan::Fork& fork, const Cursor& cursor) {
    Cursor start = cursor;
    if (const std::optional<plan::NodeIndex> join = joins_[cursor.node]) {
      start.awaited_joins.push_back(*join);
    }

    std::vector<std::future<std::optional<Cursor>>> paths;
    stop_on_error([&] {
      for (const plan::NodeIndex node : fork.paths) {
        start.node = node;
        paths.push_back(std::async(std::launch::async, [this, start] {
          return stop_on_error([&] { return follow(start); });
        }));
      }
    });

    std::vector<Cursor> arrivals;
    for (auto& path : paths) {
      try {
        if (std::optional<Cursor> arrived = path.get()) {
          arrivals.push_back(std::move(*arrived));
        }
      } catch (const Stopped&) {
        // A later path may have thrown what stopped this one.
      }
    }

    if (stop_.stop_requested()) {
      throw Stopped();
    }
    return arrivals;
  }

  // An error stops the fork's other paths, which it would otherwise wait for. On a full disk it
  // does wait.
  template <class Work>
  auto stop_on_error(const Work& work) -> decltype(work()) {
    try {
      return work();
    } catch (const DiskFull&) {
      throw;
    } catch (...) {
      stop_.request_stop();
      throw;
    }
  }

  // The way is recorded, since the files that decided it may be gone after a crash.
  std::optional<Cursor> pass(const plan::Decision& decision, const Cursor& cursor) {
    StepRecord step = recorded(cursor);

    for (const plan::NodeIndex target : plan::transitions_of(nodes_[cursor.node])) {
      if (step.state == State::Succeeded && step.data == name_of(target)) {
        return go(cursor, target, step, step.data);
      }
    }

    StepWorkspace workspace(context_, step.path, stop_.get_token());
    workspace.log(fmt::format("== {} (decision)", step.path));
    step = {.path = step.path, .state = State::Succeeded, .started = store::wall_time()};
    plan::NodeIndex target = decision.otherwise;

    try {
      Renderer renderer(workspace, facts(), secrets_);
      const auto taken =
          std::ranges::find_if(decision.cases, [&](const plan::Decision::Case& each) {
            return renderer.real(each.condition) == "true";
          });
      target = taken != decision.cases.end() ? taken->target : target;
      step.data = name_of(target);
      step.note = "goes to " + step.data;
      workspace.log(step.note);
    } catch (const el::EvaluationError& error) {
      fail_step(step, expression_error, error.what(), workspace);
    }

    step.finished = store::wall_time();
    journal_.save(step);
    return step.state == State::Succeeded ? go(cursor, target, step, step.data)
                                          : end({.cause = step});
  }

  std::optional<Cursor> pass(const plan::Activity& activity, const Cursor& start) {
    Cursor cursor = start;
    StepRecord step = recorded(cursor);
    std::optional<StepRecord> inner_cause;

    while (step.state == State::Waiting || step.state == State::Running) {
      if (step.state == State::Waiting && step.finished) {
        sleep_for(
            *step.finished + wait_before_retry(activity.retry, step.failures) - store::wall_time(),
            stop_.get_token());
      }

      inner_cause = try_activity(activity, step, cursor.since);
      if (step.state == State::Failed && step.code != expression_error &&
          step.failures < activity.retry.count) {
        step.state = State::Waiting;
        ++step.failures;
      }
      journal_.save(step);
      cursor.since = step.attempt;
    }

    if (step.state == State::Succeeded) {
      const std::lock_guard lock(mutex_);
      facts_.action_data[name_of(cursor.node)] = support::parse_properties(step.data);
    } else if (step.code == expression_error) {
      return end({.cause = step});
    } else {
      const std::lock_guard lock(mutex_);
      facts_.failures[name_of(cursor.node)] = failure_of(string(activity.type), step);
      facts_.last_error_node = name_of(cursor.node);

      // The failure of a step that only reports an error does not hide that error.
      if (!cursor.cause || !std::holds_alternative<plan::Kill>(nodes_[activity.on_ok].kind)) {
        cursor.cause = inner_cause.value_or(step);
      }
    }
    return go(cursor, step.state == State::Succeeded ? activity.on_ok : activity.on_error, step,
              external_status_of(string(activity.type), step));
  }

  std::optional<StepRecord> try_activity(const plan::Activity& activity, StepRecord& step,
                                         std::int32_t since) {
    const auto run_sub_workflow = [&](const plan::SubWorkflow& call, Renderer& renderer) {
      return descend(call, step, since, renderer);
    };
    return try_once(activity, step,
                    {context_, journal_, stop_.get_token(), facts(), secrets_, run_sub_workflow});
  }

  Ending descend(const plan::SubWorkflow& call, const StepRecord& step, std::int32_t since,
                 Renderer& renderer) {
    const std::string prefix = sub_workflow_prefix(step);

    support::Properties shown;
    support::Properties secret;
    for (const plan::Property& argument : call.arguments) {
      const std::string& name = string(argument.name);
      shown[name] = renderer.shown(argument.value);
      if (std::string real = renderer.real(argument.value); real != shown[name]) {
        secret[name] = std::move(real);
      }
    }

    const WorkflowStart start = journal_.begin_workflow(prefix, shown, since);
    const el::RunFacts outer = facts();
    el::RunFacts inner{.actual_time = outer.actual_time,
                       .found_uris = outer.found_uris,
                       .arguments = start.inputs,
                       .workflow_id = start.id,
                       .reruns = start.resumptions,
                       .user = outer.user};

    return WorkflowRun(context_, journal_, call.workflow, prefix, std::move(inner),
                       std::move(secret))
        .run(start.attempt, stop_.get_token());
  }

  StepRecord recorded(const Cursor& cursor) const {
    const std::string path = path_of(cursor);
    return journal_.find(path, cursor.since).value_or(StepRecord{path, State::Waiting});
  }

  Cursor go(const Cursor& cursor, plan::NodeIndex target, const StepRecord& step,
            const std::string& external_status) {
    note_transition(cursor.node, name_of(target));

    const std::lock_guard lock(mutex_);
    facts_.external_statuses[name_of(cursor.node)] = external_status;
    return {target, step.attempt, cursor.cause, cursor.awaited_joins};
  }

  Cursor past_join(Cursor cursor) {
    const plan::NodeIndex next = std::get<plan::Join>(nodes_[cursor.node].kind).next;
    note_transition(cursor.node, name_of(next));

    cursor.node = next;
    return cursor;
  }

  void note_transition(plan::NodeIndex node, const std::string& target) {
    const std::lock_guard lock(mutex_);
    facts_.transitions[name_of(node)] = target;
  }

  // The first path to end the workflow decides how.
  std::optional<Cursor> end(Ending ending) {
    {
      const std::lock_guard lock(mutex_);
      if (!ending_) {
        ending_ = std::move(ending);
      }
    }
    stop_.request_stop();
    return std::nullopt;
  }

  el::RunFacts facts() {
    const std::lock_guard lock(mutex_);
    facts_.now = store::to_instant(store::wall_time());
    return facts_;
  }

  const std::string& string(plan::StringId id) const {
    return context_.plan().expressions.strings[id];
  }

  const std::string& name_of(plan::NodeIndex node) const { return string(nodes_[node].name); }

  std::string path_of(const Cursor& cursor) const { return prefix_ + name_of(cursor.node); }

  AttemptContext& context_;
  Journal& journal_;
  const plan::Workflow& workflow_;
  const std::vector<plan::WorkflowNode>& nodes_;
  std::vector<std::optional<plan::NodeIndex>> joins_;
  std::string prefix_;
  support::Properties secrets_;
  std::stop_source stop_;

  // The mutex guards the members below, which the paths of a fork share.
  std::mutex mutex_;
  el::RunFacts facts_;
  std::set<plan::NodeIndex> visited_;
  std::optional<Ending> ending_;

  // The workflow ends this way if no path comes to an end or kill node.
  Ending dead_end_;
};

// A later attempt reads the instances that `latest` picked for the first.
el::RunFacts first_facts(const scheduler::Attempt& attempt, Journal& journal, std::int32_t& since) {
  // No input can have this name.
  const std::string time_key = "actual time";

  support::Properties inputs{{time_key, std::to_string(attempt.facts.actual_time)}};
  for (const auto& [name, uris] : attempt.facts.found_uris) {
    inputs[name] = absl::StrJoin(uris, ",");
  }

  const WorkflowStart start = journal.begin_workflow("", inputs, 0);
  since = start.attempt;

  el::RunFacts facts{.workflow_id = start.id, .reruns = start.resumptions, .user = user_name()};
  for (const auto& [name, value] : start.inputs) {
    if (name == time_key) {
      facts.actual_time = std::stoll(value);
    } else {
      facts.found_uris[name] = {value};
    }
  }
  return facts;
}

scheduler::Outcome outcome_of(const Ending& ending, AttemptContext& context) {
  if (ending.has_succeeded) {
    return {};
  }
  if (!ending.cause) {
    return {scheduler::Outcome::Kind::Failed, ending.reason};
  }

  const StepRecord& cause = *ending.cause;
  context.link_failure_log(cause.path);
  return {scheduler::Outcome::Kind::Failed,
          fmt::format("{} in its step `{}`{}{}", cause.note, cause.path,
                      ending.reason.empty() ? "" : "; ", ending.reason),
          cause.command};
}

}  // namespace

scheduler::Outcome interpret(AttemptContext& context) {
  try {
    Journal journal(context);
    std::optional<StepRecord> cleanup = pending_cleanup(context, journal);

    std::int32_t since = 0;
    el::RunFacts facts = first_facts(context.attempt(), journal, since);

    if (cleanup) {
      clean_up(*cleanup, context, facts);
      journal.save(*cleanup);

      if (cleanup->state == State::Failed) {
        return outcome_of({.cause = cleanup}, context);
      }
    }

    return outcome_of(
        WorkflowRun(context, journal, 0, "", std::move(facts)).run(since, context.stop_token()),
        context);
  } catch (const Stopped&) {
    return {scheduler::Outcome::Kind::Stopped, "was stopped"};
  } catch (const el::CallError& error) {
    return {scheduler::Outcome::Kind::Failed, error.what()};
  } catch (const std::exception& error) {
    return {scheduler::Outcome::Kind::NotStarted,
            fmt::format("cannot go on with {}: {}", context.attempt().record.id, error.what())};
  }
}

}  // namespace pwc::workflow
