#include "runtime/forecast/outlooks.h"

#include <algorithm>
#include <utility>

#include <absl/container/flat_hash_map.h>

#include "runtime/forecast/queues.h"
#include "runtime/plan/deadlines.h"

namespace pwc::forecast {
namespace {

using Outlook = ExpectedRun::Outlook;
using scheduler::ProductId;

// The weightiest doubt about a run or anything upstream of it is about this run.
struct Basis {
  Doubt doubt = Doubt::None;
  std::optional<RunIndex> run;

  void add(const Basis& other) {
    if (other.doubt > doubt) {
      *this = other;
    }
  }
};

// Play has had a product made by this time, last by this run.
struct Supply {
  Time time = Time::min();
  std::optional<RunIndex> last_producer;
  Basis basis;

  // If it has not, this is the first producer that holds it back.
  std::optional<RunIndex> blocker;
};

class OutlookReader {
 public:
  OutlookReader(const Simulation& simulation, const Expectations& expectations,
                scheduler::Routing& routing, const Request& request)
      : simulation_(simulation),
        graph_(simulation.graph()),
        expectations_(expectations),
        routing_(routing),
        request_(request),
        queues_(simulation),
        indexes_(graph_.size()) {}

  std::vector<ExpectedRun> read() {
    list_runs();

    for (const NodeId id : simulation_.successes()) {
      read_success(id);
    }
    for (const NodeId id : nodes_) {
      if (ExpectedRun& run = run_of(id); !run.earliest_finish) {
        read_other(id, run);
      }
    }

    for (RunIndex index = 0; index < runs_.size(); ++index) {
      find_cause(index);
      runs_[index].is_asked_for = is_asked_for(runs_[index]);
    }
    return std::move(runs_);
  }

 private:
  std::optional<RunIndex> index_of(NodeId id) const { return indexes_[support::index_of(id)]; }

  ExpectedRun& run_of(NodeId id) { return runs_[index_of(id).value()]; }

  bool holds_anything_back(NodeId id) const {
    return graph_[id].progress().state != State::Succeeded &&
           std::ranges::any_of(graph_[id].outputs, [&](const scheduler::OutputEdge& edge) {
             return graph_.holds_back(id, edge.product);
           });
  }

  void list_runs() {
    for (std::size_t index = 0; index < graph_.size(); ++index) {
      const auto id = static_cast<NodeId>(index);
      if (graph_[id].is_selected || holds_anything_back(id)) {
        indexes_[index] = nodes_.size();
        nodes_.push_back(id);
      }
    }

    runs_.reserve(nodes_.size());
    bases_.resize(nodes_.size());
    for (const NodeId id : nodes_) {
      runs_.push_back(plain_run(id));
    }
  }

  ExpectedRun plain_run(NodeId id) const {
    const scheduler::Node& node = graph_[id];
    const scheduler::PlanCatalog& catalog = graph_.catalog();
    const plan::Plan& plan = catalog.plan(node.run);

    ExpectedRun run{.key = node.key,
                    .id = graph_.id_of(id),
                    .job = catalog.job_name(node.run),
                    .date = node.run.moment.day,
                    .project = catalog.job_record(node.run).project,
                    .last_state = node.progress().state,
                    .origin = index_of(id).value()};

    if (const Expectation* expected = expectations_.find(id)) {
      run.state = expected->state;
      run.note = expected->note;
      run.due = expected->due;
      run.is_overdue = expected->is_overdue;
      run.doubt = expected->doubt;
    } else {
      run.state = node.is_registered() ? std::optional(run.last_state) : std::nullopt;
      run.due = scheduler::due_time(plan, catalog.local(node.run));
    }

    if (const auto deadline = plan::end_deadline(plan, catalog.local(node.run), run.id)) {
      run.deadline = store::to_time(*deadline);
    }
    return run;
  }

  // All of a product's consumers share this, so many producers and many consumers cost their sum.
  const Supply& supply_of(ProductId product) {
    const auto [entry, is_new] = supplies_.try_emplace(product);
    Supply& supply = entry->second;
    if (!is_new) {
      return supply;
    }

    for (const NodeId producer : graph_[product].producers) {
      const std::optional<RunIndex> index = index_of(producer);
      if (!index) {
        continue;
      }

      supply.basis.add(bases_[*index]);
      if (const std::optional<Time> finish = runs_[*index].earliest_finish) {
        supply.last_producer = *finish > supply.time ? index : supply.last_producer;
        supply.time = std::max(supply.time, *finish);
      } else if (!supply.blocker && !graph_[product].is_met() &&
                 graph_.holds_back(producer, product)) {
        supply.blocker = index;
      }
    }
    return supply;
  }

  // The result is when the run is ready, as far as its own times and its producers' go.
  Time read_wait(NodeId id, const Expectation& expected, Wait& wait) {
    Basis& basis = bases_[index_of(id).value()];
    basis = {expected.doubt, expected.doubt == Doubt::None ? std::nullopt : index_of(id)};

    // Data that may never come is waited for last, whatever else there is.
    const bool is_open_ended = expected.doubt == Doubt::MissingData || expected.gives_up;
    if (is_open_ended || expected.not_before > request_.now) {
      wait = expected.wait;
    }

    Time ready = std::max(expected.not_before, request_.now);
    for (const ProductId need : graph_[id].needs) {
      const Supply& supply = supply_of(need);
      basis.add(supply.basis);

      if (supply.time >= ready && !is_open_ended) {
        wait = {Wait::Kind::Producer, graph_[need].name, supply.last_producer};
      }
      ready = std::max(ready, supply.time);
    }
    return ready;
  }

  void read_success(NodeId id) {
    const store::Progress& progress = graph_[id].progress();
    const Expectation* expected = expectations_.find(id);

    // Its source may say `skip`, and it then succeeds without an attempt.
    if (expected == nullptr || !progress.started || !progress.finished) {
      return;
    }

    ExpectedRun& run = run_of(id);
    const Time ready = read_wait(id, *expected, run.wait);
    const Basis& basis = bases_[index_of(id).value()];

    if (*progress.started > ready && expected->doubt != Doubt::MissingData) {
      run.queueing = {ready, std::exchange(run.wait, queues_.queue_of(id, ready))};
      run.wait.run = run.queueing->before.run;
    }

    const bool is_timed = expected->doubt < Doubt::Duration && basis.doubt < Doubt::MissingData;
    run.outlook = is_timed ? Outlook::Expected : Outlook::Untimed;
    run.earliest_finish = progress.finished;
    run.finish = is_timed ? progress.finished : std::nullopt;
    run.is_repeated = run.state == State::Running && progress.attempt > expected->attempt;
    run.rests_on = basis.run;
    run.origin = run.wait.run ? runs_[*run.wait.run].origin : run.origin;

    if (is_timed || progress.started < request_.now) {
      run.start = progress.started;
    }

    const bool is_late = run.deadline && run.earliest_finish > run.deadline;
    if (is_late || !run.deadline || basis.doubt < Doubt::Duration) {
      run.is_late = is_late;
    }
  }

  void read_other(NodeId id, ExpectedRun& run) {
    const store::Progress& progress = graph_[id].progress();
    const State state = progress.state;
    run.gives_up = state == State::TimedOut && run.state != state;

    if (state != State::Waiting && !run.gives_up) {
      run.note = progress.note;
    }
    if (state != State::Waiting && run.state == state) {
      run.start = progress.started;
    }

    if (state == State::Succeeded || state == State::Skipped || state == State::Discarded) {
      run.outlook = Outlook::Ended;
      run.finish = state == State::Succeeded ? progress.finished : std::nullopt;
      run.is_late = run.deadline && run.finish > run.deadline;
      return;
    }

    run.outlook = Outlook::Stuck;
    run.is_late = run.deadline.has_value();
    if (state == State::Waiting || run.gives_up) {
      read_endless_wait(id, run);
    }
  }

  void read_endless_wait(NodeId id, ExpectedRun& run) {
    const scheduler::Node& node = graph_[id];
    const Expectation* expected = expectations_.find(id);

    if (expected == nullptr) {
      run.wait = {Wait::Kind::Registration};
    } else if (graph_.catalog().is_paused(node.run)) {
      run.wait = {Wait::Kind::Resumption};
    } else if (std::optional<Wait> unmet = unmet_need(id)) {
      run.wait = std::move(*unmet);
    } else if (!routing_.queue_of(graph_.catalog(), node.run)) {
      run.wait = {Wait::Kind::Worker};
    } else if (run.gives_up || expected->gives_up) {
      run.gives_up = true;
      read_wait(id, *expected, run.wait);
    } else if (scheduler::lacks_data(node.progress())) {
      run.wait = {Wait::Kind::Data};
      run.note = node.progress().note;
    } else {
      run.wait = {Wait::Kind::Coordinator};
    }
  }

  std::optional<Wait> unmet_need(NodeId id) {
    for (const ProductId need : graph_[id].needs) {
      if (!graph_[need].is_met()) {
        const std::optional<RunIndex> blocker = supply_of(need).blocker;
        return Wait{blocker ? Wait::Kind::Producer : Wait::Kind::Product, graph_[need].name,
                    blocker};
      }
    }
    return std::nullopt;
  }

  // Each run on the way is marked as its own cause at first. So a cycle ends the search too.
  void find_cause(RunIndex index) {
    if (runs_[index].outlook != Outlook::Stuck) {
      return;
    }

    std::vector<RunIndex> path;
    while (runs_[index].outlook == Outlook::Stuck && !runs_[index].cause) {
      runs_[index].cause = index;
      path.push_back(index);

      // A run that gives up may do so for a producer that succeeds too late.
      const std::optional<RunIndex> next = runs_[index].wait.run;
      index = next && !runs_[*next].earliest_finish ? *next : index;
    }

    const RunIndex cause = runs_[index].cause.value_or(index);
    const std::optional<RunIndex> slow = runs_[cause].wait.run;
    const RunIndex origin = slow && runs_[*slow].earliest_finish ? runs_[*slow].origin : cause;

    for (const RunIndex held : path) {
      runs_[held].cause = cause;
      runs_[held].origin = origin;
    }
  }

  bool is_asked_for(const ExpectedRun& run) const {
    if (request_.dates) {
      return request_.dates->contains(run.date);
    }
    if (run.state) {
      return *run.state == State::Waiting || run.outlook != Outlook::Ended;
    }
    return run.wait.kind != Wait::Kind::Registration && run.due <= request_.now + request_.horizon;
  }

  const Simulation& simulation_;
  const scheduler::Graph& graph_;
  const Expectations& expectations_;
  scheduler::Routing& routing_;
  const Request& request_;
  Queues queues_;

  // The first is by node, and the next three are by run.
  std::vector<std::optional<RunIndex>> indexes_;
  std::vector<NodeId> nodes_;
  std::vector<ExpectedRun> runs_;
  std::vector<Basis> bases_;

  absl::flat_hash_map<ProductId, Supply> supplies_;
};

}  // namespace

std::vector<ExpectedRun> outlooks_after(const Simulation& simulation,
                                        const Expectations& expectations,
                                        scheduler::Routing& routing, const Request& request) {
  return OutlookReader(simulation, expectations, routing, request).read();
}

}  // namespace pwc::forecast
