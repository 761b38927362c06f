// These move a waiting run from phase to phase.

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "runtime/scheduler/backfill.h"
#include "runtime/scheduler/measurements.h"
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
  // A worker judges on what its last look found. Once the next has begun, nothing is known.
  std::vector<NodeId> to_look_at;
  if (policy_.is_worker() && judges_timeouts_) {
    for (const NodeId id : std::exchange(worklist_, {})) {
      (waiting_runs_.phase(id) == Phase::MissingData ? to_look_at : worklist_).push_back(id);
    }
  }

  advance_all();
  for (const NodeId id : overdue_runs()) {
    give_up_waiting(id);
  }

  worklist_.insert(worklist_.end(), to_look_at.begin(), to_look_at.end());
  advance_all();
}

void Scheduler::advance_all() {
  while (true) {
    if (!worklist_.empty()) {
      for (const NodeId id : std::exchange(worklist_, {})) {
        advance(id);
      }
    } else if (const std::optional<NodeId> id = waiting_runs_.next_to_create()) {
      create(*id);
    } else {
      break;
    }
  }
  timeouts_.link_producers();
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
  timeouts_.set(id, std::nullopt);

  const PlanCatalog& catalog = graph_.catalog();
  const plan::Run& run = graph_[id].run;
  const std::optional<Queue> queue = slots_.queue_of(catalog, run);
  const Phase phase = next_phase(id, queue.has_value());

  waiting_runs_.move(id, phase,
                     {gives_way(catalog.plan(run), catalog.local(run), graph_[id].progress(), now_),
                      queue.value_or(Queue::Common),
                      phase == Phase::Ready ? pools_.of(catalog, run) : PoolSet::None});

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

  if (const std::optional<Phase> phase = phase_before_start(id)) {
    return *phase;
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
    timeouts_.set(id, follows_clock ? end_of_wait(id) : std::nullopt);
    return Phase::Blocked;
  }
  return waiting_runs_.phase(id) == Phase::Ready ? Phase::Ready : await_inputs(id);
}

// The result is empty once neither the clock nor an operator holds the run back.
std::optional<Phase> Scheduler::phase_before_start(NodeId id) {
  const Node& node = graph_[id];
  const PlanCatalog& catalog = graph_.catalog();

  const std::optional<Time> start =
      std::max(earliest_start(catalog.plan(node.run), catalog.local(node.run), policy_.timing),
               node.progress().retry_at);
  if (start && !has_come(id, start)) {
    return start == node.progress().retry_at ? Phase::Retrying : Phase::Early;
  }
  if (is_still_ending(id)) {
    return Phase::Retrying;
  }
  if (catalog.is_paused(node.run)) {
    return Phase::Paused;
  }

  const std::optional<Time> held_until = policy_.not_before ? policy_.not_before(id) : std::nullopt;
  if (!held_until || has_come(id, held_until)) {
    return std::nullopt;
  }
  if (node.unmet_needs == 0 && has_come(id, timeouts_.wait_limit_of(id))) {
    give_up_waiting(id);
    return Phase::None;
  }
  return Phase::Early;
}

void Scheduler::create(NodeId id) {
  Progress progress = graph_[id].progress();
  if (!progress.created || policy_.timing == Timing::Ignored) {
    progress.created = now_;
  }
  save(id, std::move(progress));

  waiting_runs_.move(id, Phase::Checking, waiting_runs_.line(id));
  advance(id);
}

// Old answers can keep a run waiting, but it starts or times out only on fresh ones.
InputStatus Scheduler::check_inputs_of(NodeId id) {
  InputWatcher::Freshness& since =
      checks_.try_emplace(id, InputWatcher::Freshness{input_watcher_.round(), now_}).first->second;
  const auto check = [&] {
    return check_inputs(graph_, id, input_watcher_, since,
                        graph_[id].progress().created.value_or(now_), now_ - waiting_since(id),
                        policy_.is_simulated);
  };

  InputStatus inputs = check();
  if (inputs.kind == InputStatus::Kind::Ready && since.is_lenient) {
    since.is_lenient = false;
    return check();
  }

  const Time timeout = end_of_wait(id).value_or(Time::max());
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
    return accept_inputs(id, std::move(inputs));
  }

  // Only data that is known to be missing runs out the timeout. Without the clock, the time that
  // its producers take does not.
  const bool awaits_producer = !inputs.awaited_producers.empty();
  const bool follows_clock = policy_.timing != Timing::Ignored;
  const bool has_hope = inputs.awaits_paused_producer ||
                        (!follows_clock && awaits_producer && !(was_idle_ && active_.empty()));

  std::string note = summarise(inputs.reasons);
  if (inputs.kind != InputStatus::Kind::Missing) {
    saw_trouble_ = true;
  } else if (!has_hope && !(follows_clock && awaits_producer) && has_come(id, timeout_of(id))) {
    return end_wait(id, State::TimedOut, std::move(note));
  } else if (!has_hope && follows_clock && has_come(id, end_of_wait(id))) {
    // A late tick may yet run a producer, or a job that writes the data without naming it.
    timeouts_.set(id, now_, std::move(inputs.awaited_producers));
  }

  set_note(id, std::move(note));
  return inputs.kind == InputStatus::Kind::Impossible ? Phase::CannotLook : Phase::MissingData;
}

Phase Scheduler::accept_inputs(NodeId id, InputStatus inputs) {
  const PlanCatalog& catalog = graph_.catalog();
  const plan::Run& run = graph_[id].run;
  if (catalog.action(run) != nullptr) {
    facts_[id] = std::move(inputs.facts);
  }

  if (inputs.has_outside_data && policy_.timing != Timing::Ignored && !policy_.is_simulated &&
      log_arrival(services_.store, graph_.record(id), catalog.plan(run), catalog.local(run),
                  now_)) {
    Progress progress = graph_[id].progress();
    progress.arrived = now_;
    progress.note.clear();
    save(id, std::move(progress));
  }

  set_note(id, "");
  return Phase::Ready;
}

void Scheduler::set_note(NodeId id, std::string note) {
  if (note != graph_[id].progress().note) {
    Progress progress = graph_[id].progress();
    progress.noted = note.empty() ? std::nullopt : std::optional(now_);
    progress.note = std::move(note);
    progress.command.clear();
    save(id, std::move(progress));
  }
}

// If it has not, the run is advanced again when it does.
bool Scheduler::has_come(NodeId id, std::optional<Time> time) {
  if (time && *time > now_ && *time != Time::max()) {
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

std::optional<Time> Scheduler::end_of_wait(NodeId id) const {
  const std::optional<Time> timeout = timeout_of(id);
  const std::optional<Time> limit = timeouts_.wait_limit_of(id);
  return timeout && limit ? std::min(timeout, limit) : std::max(timeout, limit);
}

// A tick judges once its jobs have written all that they will. A worker may never be idle, so it
// judges with each look.
std::vector<NodeId> Scheduler::overdue_runs() const {
  const bool leaves = !policy_.is_worker() || policy_.leaves_when_idle;
  const bool is_time_to_judge = (policy_.is_worker() && judges_timeouts_ && unadopted_.empty()) ||
                                (leaves && !may_have_new_data_ && is_idle());
  return is_time_to_judge ? timeouts_.overdue(now_) : std::vector<NodeId>();
}

void Scheduler::give_up_waiting(NodeId id) {
  std::string note = graph_[id].progress().note;
  if (graph_[id].unmet_needs > 0) {
    note = "the run that makes " + first_unmet_need(graph_, id) + " has not succeeded";
  }

  if (timeouts_.wait_limit_of(id).value_or(Time::max()) <= now_) {
    note += note.empty() ? "its wait limit is over" : ", and its wait limit is over";
  }
  end_wait(id, State::TimedOut, std::move(note));
}

Phase Scheduler::end_wait(NodeId id, State state, std::string note) {
  Progress progress = graph_[id].progress();
  progress.state = state;
  progress.owner = store::Owner::Nobody;
  progress.finished = now_;
  progress.note = std::move(note);
  progress.command.clear();

  save(id, std::move(progress));
  return Phase::None;
}

}  // namespace pwc::scheduler
