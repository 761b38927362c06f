// The scheduler is a state machine. It is told what has happened, and `step` decides what follows.
//
// Each step that decides anything is one transaction, which begins by reading what other processes
// have written. So its snapshot is exact while it decides, and no run is claimed twice. Nothing is
// started or reported until that transaction is committed.
//
// When the store's plans change under it, it becomes stale: it only records results, until a
// successor with a new snapshot takes over. So does a worker's when the store fails.

#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "runtime/scheduler/graph.h"
#include "runtime/scheduler/input_watcher.h"
#include "runtime/scheduler/inputs.h"
#include "runtime/scheduler/pools.h"
#include "runtime/scheduler/services.h"
#include "runtime/scheduler/slots.h"
#include "runtime/scheduler/timeouts.h"
#include "runtime/scheduler/timing.h"
#include "runtime/scheduler/waiting_runs.h"
#include "runtime/store/store.h"

namespace pwc::scheduler {

struct Policy {
  // So many attempts run at once.
  std::size_t slots = 1;

  Timing timing = Timing::Ignored;

  // A scheduler that waits stays for data, for retries, and for runs that another process has.
  bool waits = true;

  // This much time passes between looks for missing data.
  Duration poll = std::chrono::seconds(5);

  // Backing off makes costly looks rarer than that while the data stays missing.
  bool backs_off = true;

  // Such a worker is ended once it is done, so it will not look again.
  bool leaves_when_idle = false;

  bool applies_hooks = true;

  // A simulated scheduler is alone on its store, and keeps no attempts or timings there. It takes
  // awaited products to be there.
  bool is_simulated = false;

  // A forecast holds a run back until it would be registered and have its data.
  std::function<std::optional<Time>(NodeId)> not_before;

  // The flag means the same as for a Graph.
  bool is_isolated = false;

  // The scheduler takes on whatever is registered of the jobs that pass this test, if there is one.
  std::function<bool(const JobRecord&)> takes;

  // Each attempt is recorded with these.
  std::string host;
  std::string folder;

  // A worker has these in place of slots. It heeds `exec_node` and `exec_host`.
  std::vector<WorkerNode> nodes;

  // If there is one, it takes the place of `exec_node` and `exec_host`.
  Routing* routing = nullptr;

  bool is_worker() const { return !nodes.empty(); }

  // The ticks of a host that take the same jobs share their slots.
  bool is_tick() const { return timing == Timing::Due; }
};

struct Services {
  Clock& clock;
  store::Store& store;
  Runner& runner;
  Probe& probe;
  Observer& observer;
};

// A tally counts the selected runs in each state.
struct Tally {
  std::array<std::int64_t, store::state_names.size()> counts{};

  std::int64_t& operator[](State state) { return counts[static_cast<std::size_t>(state)]; }

  std::int64_t operator[](State state) const { return counts[static_cast<std::size_t>(state)]; }

  std::int64_t total() const;
};

class Scheduler {
 public:
  // The graph is empty.
  Scheduler(Graph& graph, Policy policy, Services services);

  // One of these two comes first, within the transaction in which the graph's catalog was read.
  // Both also take on what the policy takes. The first is for registered runs of the catalog's
  // first plan. The second takes over from another scheduler, which is then of no more use.
  void adopt(std::span<const plan::Run> runs);
  void take_over(Scheduler& predecessor);

  // An attempt that another process has under way becomes this one's, in a slot of the node.
  void inherit(NodeId id, std::size_t worker_node);

  // From then on, the scheduler keeps to the runs that it has.
  void stop_adopting() { is_adopting_ = false; }

  void finished(RowId row, Outcome outcome);
  void saw(ProbeId probe_id, const std::string& path, ProbeResult probe_result);

  // Even a scheduler that does not wait then looks again for missing data, as long as its jobs run.
  void expect_data() { may_have_new_data_ = may_have_new_data_ || !active_.empty(); }

  // Nothing more starts, and what is running may end.
  void drain() { is_draining_ = true; }

  // Nothing more starts, and what is running is stopped.
  void interrupt();

  void step();

  // The next step is due at this time, if nothing happens until then.
  Time next_step() const;

  // Unless it has work now, no run's wait ends by the clock before this time.
  std::optional<Time> next_alarm() const;

  bool is_done() const;

  const Tally& tally() const { return tally_; }

  // There was trouble if this process saw a run fail or time out, or failed to look for data.
  bool saw_trouble() const { return saw_trouble_; }

  // A fault makes it give up. It then starts nothing, but lets attempts end and tries to record
  // them.
  const std::optional<std::string>& fault() const { return fault_; }

  // So many unfinished runs had to be let go, since they were deleted or are in no plan now.
  std::size_t dropped_runs() const { return dropped_runs_; }

  // A tick is crowded out when runs could start, but other ticks have all the slots.
  bool is_crowded_out() const;

  void mark_stale() { is_stale_ = true; }

  bool needs_successor() const { return is_stale_ && !is_draining_ && !fault_; }

  // The scheduler gives up, unless it is a worker's and the error may pass.
  void handle(const std::runtime_error& error);

  // If a worker's store had an error in the last step, it is kept here.
  const std::optional<std::string>& transient_error() const { return transient_error_; }

 private:
  // An attempt that this process runs or reclaims is active until its outcome is recorded.
  struct Active {
    Record record;

    // The plan is null for an attempt that it reclaims, which takes no slot.
    std::shared_ptr<const plan::Plan> plan;
    plan::Run run;
    Slot slot;

    std::optional<Outcome> outcome;
    Time finished;
  };

  // Effects wait for their transaction to be committed.
  struct Effects {
    std::vector<std::pair<Record, State>> changes;
    std::vector<std::pair<Notification, Record>> notifications;
    std::vector<RowId> recorded;

    std::vector<std::pair<NodeId, Slot>> starts;
  };

  // scheduler.cpp
  bool is_winding_down() const { return is_draining_ || is_stale_ || fault_; }

  bool has_work() const;
  bool is_idle() const;
  bool has_reason_to_stay() const;
  void decide();
  void take_turn();
  void wind_down();
  void apply(const Record& record);
  void save(NodeId id, Progress progress);
  void save(Record record, Progress progress);
  void carry_out();
  void sync();
  void give_up(const std::string& reason);
  void note_transient_error(const std::string& reason);

  // scheduler_adoption.cpp
  void watch();
  void select(std::span<const plan::Run> runs);
  void select_again(const std::vector<Record>& records);
  bool takes(const Record& record) const;
  void adopt_all();
  void note_unfinished(const std::vector<Record>& records);
  void adopt_noted(std::size_t most);
  bool is_overgrown() const;
  bool is_outdated_by(const Record& record);
  void catch_up();

  // scheduler_waits.cpp
  void ring_alarms();
  void look_again(bool is_last_look);
  void settle();
  void advance_all();
  void advance(NodeId id);
  Phase next_phase(NodeId id, bool may_run_here);
  std::optional<Phase> phase_before_start(NodeId id);
  Phase await_inputs(NodeId id);
  Phase accept_inputs(NodeId id, InputStatus inputs);
  InputStatus check_inputs_of(NodeId id);
  void set_note(NodeId id, std::string note);
  void create(NodeId id);
  bool has_come(NodeId id, std::optional<Time> time);
  Time waiting_since(NodeId id) const;
  std::optional<Time> timeout_of(NodeId id) const;
  std::optional<Time> end_of_wait(NodeId id) const;
  std::vector<NodeId> overdue_runs() const;
  void give_up_waiting(NodeId id);
  Phase end_wait(NodeId id, State state, std::string note);

  // scheduler_attempts.cpp
  bool has_outcomes() const { return !ended_.empty(); }

  void record_outcomes();
  void record_outcome(const Record& current, const Record& attempt, const Active& active);
  Progress progress_after(const Record& record, const Active& active, const Outcome& outcome);
  bool is_still_ending(NodeId id) const;
  void count_shared_slots();
  void claim_runs();
  void claim(NodeId id);
  void reclaim_abandoned();
  void heed_stop(const Record& record);

  // scheduler_pools.cpp
  std::vector<Record> own_reservations() const;
  std::vector<Record> outdated_reservations(const Slots& slots) const;
  void update_reservations(const Slots& slots);
  void withdraw_reservations();
  void explain_wait_for_pool();

  Graph& graph_;
  Policy policy_;
  Services services_;
  Slots slots_;
  Pools pools_;
  WaitingRuns waiting_runs_;
  Timeouts timeouts_;
  InputWatcher input_watcher_;
  Time now_;

  Tally tally_;
  std::vector<NodeId> worklist_;
  std::set<std::pair<Time, NodeId>> alarms_;
  Effects effects_;

  // Only the runs in the phases Checking and Ready have entries here.
  std::map<NodeId, InputWatcher::Freshness> checks_;
  std::map<NodeId, el::RunFacts> facts_;

  Time next_poll_;

  // The first says that a job may have written data since the last look before idling, and the
  // second that one has ended since the last look of any kind.
  bool may_have_new_data_ = false;
  bool has_job_ended_ = false;

  // The flag is set if no run was running or could start when the last look began.
  bool was_idle_ = false;

  // The first has the attempts of every process, and the second those of this one.
  std::map<RowId, Record> running_;
  std::map<RowId, Active> active_;

  // These are the active attempts that have their outcomes.
  std::set<RowId> ended_;

  // What made a run ready is on the disk if its ticket is below this.
  std::uint64_t synced_tickets_ = 0;
  std::optional<Time> unsynced_since_;

  bool saw_trouble_ = false;
  bool has_explained_wait_ = false;
  bool is_draining_ = false;
  std::optional<std::string> fault_;

  // This process last claimed a run or reserved a place as this owner.
  store::Owner self_ = store::Owner::Nobody;

  std::int64_t edition_ = 0;
  bool is_stale_ = false;
  bool is_adopting_ = true;
  std::deque<plan::Run> unadopted_;
  std::size_t dropped_runs_ = 0;

  // These are a worker's.
  std::size_t first_graph_size_ = 0;
  Time last_change_;
  bool has_missed_turn_ = false;
  bool judges_timeouts_ = false;
  std::optional<std::string> transient_error_;
};

}  // namespace pwc::scheduler
