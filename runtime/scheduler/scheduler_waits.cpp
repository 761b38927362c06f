// These move a waiting run from phase to phase.

#include <algorithm>
#include <utility>

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include "runtime/scheduler/redefinition.h"
#include "runtime/scheduler/scheduler.h"

namespace pwc::scheduler {
namespace {

// A path that no run asks about is remembered this long, with the pause that its looks have
// reached.
constexpr Duration path_memory = std::chrono::minutes(2);

std::string summarise(const std::vector<InputReason>& reasons) {
  if (reasons.size() == 1) {
    return describe(reasons.front());
  }
  return fmt::format("{} (and {} more)", describe(reasons.front()), reasons.size() - 1);
}

std::string first_unmet_need(const Graph& graph, NodeId id) {
  const Edges<ProductId>& needs = graph[id].needs;
  const auto unmet =
      std::ranges::find_if(needs, [&](ProductId need) { return !graph[need].is_met(); });
  return graph[*unmet].name;
}

}  // namespace

void Scheduler::ring_alarms() {
  for (; !alarms_.empty() && alarms_.begin()->first <= now_; alarms_.erase(alarms_.begin())) {
    // A timeout is judged on a fresh look.
    input_watcher_.begin_round();
    worklist_.push_back(alarms_.begin()->second);
  }
}

void Scheduler::look_again(bool is_last_look) {
  next_poll_ = now_ + policy_.poll;
  judges_timeouts_ = true;
  was_idle_ = is_idle();

  // One that does not wait looks again only for what a job may have written. Once its jobs are over
  // it lets the looks die down, or slow ones would overlap for ever and it would never be idle.
  const bool is_busy = std::exchange(has_job_ended_, false) || !active_.empty();
  if (!policy_.waits && !(may_have_new_data_ && (is_busy || is_last_look))) {
    return;
  }

  Time oldest_need = now_ - path_memory;
  for (const auto& [id, check] : checks_) {
    oldest_need = std::min(oldest_need, check.began);
  }
  input_watcher_.forget(oldest_need);

  input_watcher_.begin_round();
  may_have_new_data_ = may_have_new_data_ && !is_last_look;

  const bool is_leaving = is_last_look && (!policy_.waits || policy_.leaves_when_idle);
  const InputWatcher::Freshness freshness{input_watcher_.round(), now_,
                                          policy_.backs_off && !is_leaving};

  for (const NodeId id : waiting_runs_.missing_data()) {
    checks_[id] = freshness;
    worklist_.push_back(id);
  }
}

void Scheduler::settle() {
  for (const NodeId id : overdue_actions()) {
    end_wait(id, State::TimedOut,
             "the run that makes " + first_unmet_need(graph_, id) + " has not succeeded");
  }

  while (true) {
    if (!worklist_.empty()) {
      for (const NodeId id : std::exchange(worklist_, {})) {
        advance(id);
      }
    } else if (const std::optional<NodeId> id = waiting_runs_.next_to_create()) {
      create(*id);
    } else {
      return;
    }
  }
}

void Scheduler::advance(NodeId id) {
  if (!graph_[id].is_selected || graph_[id].progress().state != State::Waiting) {
    return;
  }

  // Its job may have been suspended while an attempt was under way.
  if (std::optional<Progress> progress = with_planned_hold(
          graph_[id].progress(), graph_.catalog().first_progress(graph_[id].run))) {
    save(id, std::move(*progress));
    return;
  }

  graph_.link(id);
  const std::optional<Queue> queue = slots_.queue_of(graph_.catalog(), graph_[id].run);
  const Phase phase = next_phase(id, queue.has_value());
  waiting_runs_.move(id, phase, queue.value_or(Queue::Common));

  if (phase != Phase::Checking) {
    checks_.erase(id);
  }
  if (phase != Phase::Ready) {
    facts_.erase(id);
  }
}

Phase Scheduler::next_phase(NodeId id, bool may_run_here) {
  const Node& node = graph_[id];
  const plan::Plan& plan = graph_.catalog().plan(node.run);
  const plan::Run run = graph_.catalog().local(node.run);
  const bool is_action = graph_.catalog().action(node.run) != nullptr;
  const bool follows_clock = policy_.timing != Timing::Ignored;

  const std::optional<Time> start =
      std::max(earliest_start(plan, run, policy_.timing), node.progress().retry_at);
  if (start && !has_come(id, start)) {
    return start == node.progress().retry_at ? Phase::Retrying : Phase::Early;
  }
  if (is_still_ending(id)) {
    return Phase::Retrying;
  }
  if (!may_run_here) {
    return node.unmet_needs > 0 ? Phase::None : Phase::Elsewhere;
  }

  if (is_action && follows_clock && !node.progress().is_requested && node.progress().attempt == 0 &&
      has_come(id, skip_time(plan, run))) {
    return end_wait(id, State::Skipped,
                    "its time had passed, and its coordinator's `execution` skips such actions");
  }

  // Without the clock an action is created once its producers are done, so the time that they
  // take counts neither for its timeout nor for the throttle.
  const bool is_blocked = node.unmet_needs > 0;
  const bool is_created =
      node.progress().created && (follows_clock || waiting_runs_.phase(id) > Phase::Blocked);
  if (is_action && !is_created && (follows_clock || !is_blocked)) {
    return Phase::Throttled;
  }

  if (is_blocked) {
    return Phase::Blocked;
  }
  return waiting_runs_.phase(id) == Phase::Ready ? Phase::Ready : await_inputs(id);
}

void Scheduler::create(NodeId id) {
  Progress progress = graph_[id].progress();
  if (!progress.created || policy_.timing == Timing::Ignored) {
    progress.created = now_;
  }
  save(id, std::move(progress));

  waiting_runs_.move(id, Phase::Checking);
  advance(id);
}

// Old answers can keep a run waiting, but it starts or times out only on fresh ones.
InputStatus Scheduler::check_inputs_of(NodeId id) {
  InputWatcher::Freshness& since =
      checks_.try_emplace(id, InputWatcher::Freshness{input_watcher_.round(), now_}).first->second;
  const auto check = [&] {
    return check_inputs(graph_, id, input_watcher_, since,
                        graph_[id].progress().created.value_or(now_), now_ - waiting_since(id));
  };

  InputStatus inputs = check();
  if (inputs.kind == InputStatus::Kind::Ready && since.is_lenient) {
    since.is_lenient = false;
    return check();
  }

  const Time timeout = timeout_of(id).value_or(Time::max());
  if (inputs.kind == InputStatus::Kind::Missing && timeout <= now_ &&
      (since.is_lenient || since.began < timeout)) {
    input_watcher_.begin_round();
    since = {input_watcher_.round(), now_};
    return check();
  }
  return inputs;
}

Phase Scheduler::await_inputs(NodeId id) {
  InputStatus inputs = check_inputs_of(id);
  if (inputs.kind == InputStatus::Kind::Pending) {
    return Phase::Checking;
  }
  if (inputs.kind == InputStatus::Kind::Ready) {
    if (graph_.catalog().action(graph_[id].run) != nullptr) {
      facts_[id] = std::move(inputs.facts);
    }
    set_note(id, "");
    return Phase::Ready;
  }

  // Only data that is known to be missing runs out the timeout. Without the clock, the time that
  // its producers take does not.
  const bool has_hope = policy_.timing == Timing::Ignored && inputs.awaits_producer &&
                        !(was_idle_ && active_.empty());
  std::string note = summarise(inputs.reasons);
  if (inputs.kind != InputStatus::Kind::Missing) {
    saw_trouble_ = true;
  } else if (!has_hope && has_come(id, timeout_of(id))) {
    return end_wait(id, State::TimedOut, std::move(note));
  }

  set_note(id, std::move(note));
  return inputs.kind == InputStatus::Kind::Impossible ? Phase::CannotLook : Phase::MissingData;
}

void Scheduler::set_note(NodeId id, std::string note) {
  if (note != graph_[id].progress().note) {
    Progress progress = graph_[id].progress();
    progress.note = std::move(note);
    progress.command.clear();
    save(id, std::move(progress));
  }
}

// If it has not, the run is advanced again when it does.
bool Scheduler::has_come(NodeId id, std::optional<Time> time) {
  if (time && *time > now_) {
    alarms_.emplace(*time, id);
  }
  return time && *time <= now_;
}

// An action is never created before its nominal time, unless by a `run` that ignored the clock.
Time Scheduler::waiting_since(NodeId id) const {
  const Node& node = graph_[id];
  const Time created = node.progress().created.value_or(now_);

  return policy_.timing == Timing::Ignored
             ? created
             : std::max(created, store::to_time(node.run.moment.time));
}

std::optional<Time> Scheduler::timeout_of(NodeId id) const {
  const plan::Action* action = graph_.catalog().action(graph_[id].run);
  return action == nullptr ? std::nullopt : timeout_time(action->controls, waiting_since(id));
}

// An action that waits for a producer is given up only once nothing can be done for it. Otherwise a
// late tick would time it out just before running that producer.
std::vector<NodeId> Scheduler::overdue_actions() const {
  const bool is_time_to_judge =
      policy_.is_worker() ? judges_timeouts_ : !may_have_new_data_ && is_idle();
  if (policy_.timing == Timing::Ignored || !is_time_to_judge) {
    return {};
  }

  std::vector<NodeId> actions = waiting_runs_.blocked_actions();
  std::erase_if(actions, [&](NodeId id) { return timeout_of(id).value_or(Time::max()) > now_; });

  if (policy_.is_worker() && !actions.empty()) {
    const std::vector<bool> has_hope = runs_behind_progress();
    std::erase_if(actions, [&](NodeId id) { return has_hope[support::index_of(id)]; });
  }
  return actions;
}

// A run is marked if it or something that it waits for is running, or about to. A worker may never
// be idle, so it cannot wait for that as a tick does.
std::vector<bool> Scheduler::runs_behind_progress() const {
  std::vector<bool> is_marked(graph_.size());
  std::vector<NodeId> worklist;
  const auto mark = [&](NodeId id) {
    if (!is_marked[support::index_of(id)]) {
      is_marked[support::index_of(id)] = true;
      worklist.push_back(id);
    }
  };

  for (std::size_t index = 0; index < graph_.size(); ++index) {
    const auto id = static_cast<NodeId>(index);
    const Phase phase = waiting_runs_.phase(id);
    if (graph_[id].progress().state == State::Running || phase == Phase::Ready ||
        phase == Phase::Checking || phase == Phase::Elsewhere) {
      mark(id);
    }
  }

  absl::flat_hash_set<ProductId> followed;
  while (!worklist.empty()) {
    const NodeId producer = worklist.back();
    worklist.pop_back();

    for (const auto [product, exemption] : graph_[producer].outputs) {
      if (graph_[product].is_met() || !followed.insert(product).second) {
        continue;
      }
      for (const NodeId consumer : graph_[product].consumers) {
        if (graph_[consumer].progress().state == State::Waiting) {
          mark(consumer);
        }
      }
    }
  }
  return is_marked;
}

Phase Scheduler::end_wait(NodeId id, State state, std::string note) {
  Progress progress = graph_[id].progress();
  progress.state = state;
  progress.finished = now_;
  progress.note = std::move(note);
  progress.command.clear();

  save(id, std::move(progress));
  return Phase::None;
}

}  // namespace pwc::scheduler
