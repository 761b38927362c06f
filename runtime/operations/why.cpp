#include "runtime/operations/why.h"

#include <map>
#include <set>

#include "runtime/operations/error.h"
#include "runtime/operations/lookup.h"
#include "runtime/process/probe_set.h"
#include "runtime/scheduler/backfill.h"
#include "runtime/store/clocks.h"

namespace pwc::operations {
namespace {

using scheduler::Blocker;
using scheduler::NodeId;

// This counts, for each job, the runs that take up one of its coordinator's limits.
class LimitUse {
 public:
  explicit LimitUse(CoordinatorLimit::Kind kind) : kind_(kind) {}

  void add(const store::Record& record) {
    ++jobs_.try_emplace(record.job, Use{.first_run = record.id}).first->second.count;
  }

  std::optional<CoordinatorLimit> if_reached(const std::string& job, std::int64_t limit) const {
    const Use use = jobs_.contains(job) ? jobs_.at(job) : Use();
    return use.count < limit ? std::nullopt
                             : std::optional(CoordinatorLimit{kind_, limit, use.first_run});
  }

 private:
  struct Use {
    std::int64_t count = 0;
    std::string first_run;
  };

  CoordinatorLimit::Kind kind_;
  std::map<std::string, Use> jobs_;
};

class WaitExplainer {
 public:
  WaitExplainer(const Context& context, store::Store& store, scheduler::Graph& graph)
      : store_(store),
        graph_(graph),
        files_(context.store),
        probe_(context.mounts, loop_,
               [this](scheduler::ProbeId probe_id, const std::string& path,
                      scheduler::ProbeResult result) {
                 is_answered_ = !watcher_.saw(probe_id, path, std::move(result), now_).empty();
               }),
        watcher_(probe_) {
    for (const store::Record& record : store.waiting()) {
      if (record.progress.created) {
        throttle_for(record.progress).add(record);
      }
    }
    for (const store::Record& record : store.running()) {
      concurrency_.add(record);
    }

    loop_.on_interrupt([] { throw Error(Error::Kind::Interrupted, "interrupted"); });
  }

  void explain(NodeId root, const Visit<WhyLine>& visit) {
    std::vector<Branch> stack;

    const auto follow = [&](NodeId id, std::size_t depth) {
      add_facts(id);
      for (; !found_.empty(); found_.pop_back()) {
        stack.emplace_back(std::move(found_.back())).line.depth = depth;
      }
    };

    seen_.insert(root);
    for (follow(root, 1); !stack.empty();) {
      const Branch branch = std::move(stack.back());
      stack.pop_back();
      visit(branch.line);

      if (branch.producer) {
        follow(*branch.producer, branch.line.depth + 1);
      }
    }
  }

 private:
  struct Branch {
    WhyLine line;

    // This run is followed below the line.
    std::optional<NodeId> producer;
  };

  LimitUse& throttle_for(const store::Progress& progress) {
    return progress.gives_way ? backfill_throttles_ : throttles_;
  }

  void add(WhyLine::Fact fact, std::optional<NodeId> producer = std::nullopt) {
    found_.push_back({{std::move(fact)}, producer});
  }

  template <class Fact>
  void add_if_any(std::optional<Fact> fact) {
    if (fact) {
      add(std::move(*fact));
    }
  }

  void add_facts(NodeId id) {
    const store::Record record = graph_.record(id);

    if (!graph_[id].is_registered()) {
      add_if_any(time_wait(graph_, id, scheduler::Timing::Due, now_));
      add(UnregisteredRun{record.id, record.date, plan_path_of(graph_[id].run)});
      return;
    }

    if (record.progress.state == store::State::Waiting) {
      add_reasons_to_wait(id);
    } else if (record.progress.state != store::State::Running) {
      add_if_any(failed_command(record, files_));
    } else if (!store_.is_alive(record.progress.owner)) {
      add(LostRuntime());
    }

    if (std::vector<Step> steps = steps_of(store_, record); !steps.empty()) {
      found_.insert(found_.begin(), Branch{{std::move(steps)}});
    }
  }

  const std::string& plan_path_of(const plan::Run& run) const {
    const scheduler::PlanCatalog& catalog = graph_.catalog();
    return catalog.job_table().project(catalog.job_record(run).project).source.path;
  }

  void add_reasons_to_wait(NodeId id) {
    graph_.link(id);
    const scheduler::Node& node = graph_[id];
    const plan::Action* action = graph_.catalog().action(node.run);
    const std::string& job = graph_.catalog().job_name(node.run);

    add_if_any(time_wait(graph_, id, scheduler::Timing::Due, now_));
    add_if_any(holds_.pause_of(id));
    if (action != nullptr && !node.progress().created) {
      add_if_any(throttle_for(node.progress())
                     .if_reached(job, scheduler::waiting_limit(action->controls)));
    }
    if (node.unmet_needs > 0) {
      add_unmet_needs(id);
      return;
    }

    add_missing_data(id);
    if (action != nullptr && action->controls.concurrency >= 0) {
      add_if_any(concurrency_.if_reached(job, action->controls.concurrency));
    }
    for (scheduler::PoolUse& pool : holds_.full_pools_of(id)) {
      add(std::move(pool));
    }

    if (found_.empty()) {
      const scheduler::PlanCatalog& catalog = graph_.catalog();
      add(CanStart{scheduler::placement_of(catalog, node.run),
                   scheduler::gives_way(catalog.plan(node.run), catalog.local(node.run),
                                        node.progress(), now_)});
    }
  }

  // Each product is followed once, however many runs lack it.
  void add_unmet_needs(NodeId id) {
    const std::size_t found_before = found_.size();
    std::optional<Blocker> first;

    for (const scheduler::ProductId need : graph_[id].needs) {
      if (graph_[need].is_met()) {
        continue;
      }

      if (!first_blockers_.contains(need) || graph_[need].producers.empty()) {
        for (const Blocker blocker : blockers_of(graph_, need)) {
          first_blockers_.try_emplace(need, blocker);
          if (!blocker.producer || seen_.insert(*blocker.producer).second) {
            add(unmet_need(graph_, blocker), blocker.producer);
          }
        }
      }
      first = first.value_or(first_blockers_.at(need));
    }

    if (found_.size() == found_before && first) {
      add(RepeatedNeed{unmet_need(graph_, *first)});
    }
  }

  // The runtime may have had other mounts, so what it last saw is given too.
  void add_missing_data(NodeId id) {
    const store::Progress& progress = graph_[id].progress();
    const store::Time created = progress.created.value_or(now_);

    scheduler::InputStatus inputs =
        scheduler::check_inputs(graph_, id, watcher_, {}, created, now_ - created);
    while (inputs.kind == scheduler::InputStatus::Kind::Pending) {
      watcher_.ask();
      for (is_answered_ = false; !is_answered_;) {
        loop_.wait(std::chrono::seconds(1));
      }
      inputs = scheduler::check_inputs(graph_, id, watcher_, {}, created, now_ - created);
    }

    for (const scheduler::InputReason& reason : inputs.reasons) {
      add(reason);
    }
    if (!inputs.reasons.empty() && !progress.note.empty() &&
        !progress.note.starts_with(scheduler::describe(inputs.reasons.front()))) {
      add(RecordedNote{progress.note});
    }
  }

  store::Store& store_;
  scheduler::Graph& graph_;
  process::JobFiles files_;
  store::Time now_ = store::wall_time();
  LimitUse throttles_{CoordinatorLimit::Kind::Throttle};
  LimitUse backfill_throttles_{CoordinatorLimit::Kind::Throttle};
  LimitUse concurrency_{CoordinatorLimit::Kind::Concurrency};
  HoldFinder holds_{graph_, now_};

  // These are the runs and products that have been followed.
  std::set<NodeId> seen_;
  std::map<scheduler::ProductId, Blocker> first_blockers_;

  // These are the lines about the run that is being followed.
  std::vector<Branch> found_;

  process::EventLoop loop_;
  process::ProbeSet probe_;
  scheduler::InputWatcher watcher_;
  bool is_answered_ = false;
};

}  // namespace

void why(const Context& context, const RunName& name, const Visit<WhyLine>& visit) {
  const auto store = open_existing_store(context, store::Purpose::Read);
  const store::Transaction reading(*store, store::Store::Access::Read);

  const store::Record record = find_run(*store, name);
  visit({RootRun{record.id, record.progress.state, record.progress.note}});

  scheduler::PlanCatalog catalog(*store);
  const std::optional<plan::Run> run = catalog.run_of(record);
  if (!run) {
    visit({orphan_of(catalog, record), 1});
    return;
  }

  scheduler::History history(store.get());
  scheduler::Graph graph(catalog, history);
  WaitExplainer(context, *store, graph).explain(graph.select({&*run, 1}).front(), visit);
}

}  // namespace pwc::operations
