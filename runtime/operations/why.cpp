#include "runtime/operations/why.h"

#include <functional>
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

// This is what `why` can do beyond reading the store: look for data, and read logs.
class Surroundings {
 public:
  explicit Surroundings(const Context& context)
      : files_(context.store),
        probe_(context.mounts, loop_,
               [this](scheduler::ProbeId probe_id, const std::string& path,
                      scheduler::ProbeResult result) {
                 is_answered_ = !watcher_.saw(probe_id, path, std::move(result), {}).empty();
               }) {
    loop_.on_interrupt([] { throw Error(Error::Kind::Interrupted, "interrupted"); });
  }

  void await_answers() {
    for (is_answered_ = false; !is_answered_;) {
      loop_.wait(std::chrono::seconds(1));
    }
  }

  const process::JobFiles& files() const { return files_; }

  scheduler::InputWatcher& watcher() { return watcher_; }

 private:
  process::JobFiles files_;
  process::EventLoop loop_;
  process::ProbeSet probe_;
  scheduler::InputWatcher watcher_{probe_};
  bool is_answered_ = false;
};

// This takes all data to be there. What a run then lacks, it lacks whatever a look would find.
class HopefulProbe final : public scheduler::Probe {
 public:
  scheduler::ProbeId probe_for(const plan::Plan& /*plan*/) override { return {}; }

  void look(scheduler::ProbeId /*probe_id*/, std::vector<std::string> asked) override {
    paths.insert(paths.end(), asked.begin(), asked.end());
  }

  void answer(scheduler::InputWatcher& watcher) {
    for (; answered_ < paths.size(); ++answered_) {
      watcher.saw({}, paths[answered_], {scheduler::ProbeResult::Kind::Present}, {});
    }
  }

  std::vector<std::string> paths;

 private:
  std::size_t answered_ = 0;
};

class WaitExplainer {
 public:
  // Without surroundings, it keeps to the store.
  WaitExplainer(store::Store& store, scheduler::Graph& graph, Surroundings* surroundings)
      : store_(store), graph_(graph), surroundings_(surroundings) {
    for (const store::Record& record : store.waiting()) {
      if (record.progress.created) {
        throttle_for(record.progress).add(record);
      }
    }
    for (const store::Record& record : store.running()) {
      concurrency_.add(record);
    }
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
    } else if (record.progress.state == store::State::Running &&
               !store_.is_alive(record.progress.owner)) {
      add(LostRuntime());
    }

    if (surroundings_ != nullptr) {
      add_last_attempt(record);
    }
  }

  void add_last_attempt(const store::Record& record) {
    if (record.progress.state > store::State::Running) {
      add_if_any(failed_command(store_, record, surroundings_->files()));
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

    std::optional<UnseenData> unseen;
    if (surroundings_ != nullptr) {
      add_missing_data(id);
    } else {
      unseen = add_recorded_data(id);
    }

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
                                        node.progress(), now_),
                   unseen.has_value()});
    }
    add_if_any(unseen);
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

  // The result is the reasons that were added.
  std::vector<scheduler::InputReason> add_input_reasons(
      NodeId id, scheduler::InputWatcher& watcher, const std::function<void()>& await_answers) {
    const store::Time created = graph_[id].progress().created.value_or(now_);
    const auto check = [&] {
      return scheduler::check_inputs(graph_, id, watcher, {}, created, now_ - created);
    };

    scheduler::InputStatus inputs = check();
    for (; inputs.kind == scheduler::InputStatus::Kind::Pending; inputs = check()) {
      watcher.ask();
      await_answers();
    }

    for (const scheduler::InputReason& reason : inputs.reasons) {
      add(reason);
    }
    return std::move(inputs.reasons);
  }

  // The runtime may have had other mounts, so what it last saw is given too.
  void add_missing_data(NodeId id) {
    const store::Progress& progress = graph_[id].progress();
    const auto reasons =
        add_input_reasons(id, surroundings_->watcher(), [&] { surroundings_->await_answers(); });

    if (!reasons.empty() && !progress.note.empty() &&
        !progress.note.starts_with(scheduler::describe(reasons.front()))) {
      add(RecordedLook{progress.note, progress.noted});
    }
  }

  // The result is the data of which nothing is known.
  std::optional<UnseenData> add_recorded_data(NodeId id) {
    HopefulProbe probe;
    scheduler::InputWatcher watcher(probe);
    const auto reasons = add_input_reasons(id, watcher, [&] { probe.answer(watcher); });
    if (probe.paths.empty()) {
      return std::nullopt;
    }

    const store::Progress& progress = graph_[id].progress();
    const bool is_noted = progress.noted || scheduler::lacks_data(progress);
    if (!is_noted || progress.note.empty()) {
      return UnseenData{probe.paths.front(), probe.paths.size() - 1};
    }
    if (reasons.empty() || progress.note != scheduler::describe(reasons.front())) {
      add(RecordedLook{progress.note, progress.noted});
    }
    return std::nullopt;
  }

  store::Store& store_;
  scheduler::Graph& graph_;
  Surroundings* surroundings_;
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
};

void explain_wait(store::Store& store, const store::Record& record, Surroundings* surroundings,
                  const Visit<WhyLine>& visit) {
  scheduler::PlanCatalog catalog(store);
  const std::optional<plan::Run> run = catalog.run_of(record);
  if (!run) {
    visit({orphan_of(catalog, record), 1});
    return;
  }

  scheduler::History history(&store);
  scheduler::Graph graph(catalog, history);
  WaitExplainer(store, graph, surroundings).explain(graph.select({&*run, 1}).front(), visit);
}

}  // namespace

void why(const Context& context, const RunName& name, const Visit<WhyLine>& visit) {
  const auto store = open_existing_store(context, store::Purpose::Read);
  const store::Transaction reading(*store, store::Store::Access::Read);

  const store::Record record = find_run(*store, name);
  visit({RootRun{record.id, record.progress.state, record.progress.note}});

  Surroundings surroundings(context);
  explain_wait(*store, record, &surroundings, visit);
}

void why_as_recorded(store::Store& store, const store::Record& run, const Visit<WhyLine>& visit) {
  explain_wait(store, run, nullptr, visit);
}

}  // namespace pwc::operations
