#include <algorithm>
#include <map>
#include <set>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "runtime/cli/commands.h"
#include "runtime/cli/output.h"
#include "runtime/cli/steps.h"
#include "runtime/cli/subject.h"
#include "runtime/process/probe_set.h"
#include "runtime/scheduler/inputs.h"
#include "runtime/scheduler/reasons.h"
#include "runtime/support/shell_words.h"

namespace pwc::run_cli {
namespace {

using scheduler::NodeId;
using scheduler::Reason;

std::string filter_for(const std::string& id) {
  std::string pattern = "^";
  for (const char byte : id) {
    const bool is_special = absl::ascii_ispunct(byte) && byte != '_' && byte != '-';
    pattern += is_special ? std::string{'\\', byte} : std::string{byte};
  }
  return pattern + "$";
}

// Empty for the usual store.
std::string store_option(const store::Address& address) {
  const std::string name = address.server ? address.server->name() : address.file.string();
  return name == store::Address().file ? "" : " --store " + support::shell_word(name);
}

// Prints the tree of what a run waits for. Each run is followed once.
class WaitExplainer {
 public:
  WaitExplainer(const Options& options, store::Store& store, scheduler::Graph& graph)
      : store_option_(store_option(options.store)),
        store_(store),
        graph_(graph),
        files_(options.store),
        now_(store::wall_time()),
        occupancy_(store),
        probe_(options.mounts, loop_,
               [this](scheduler::ProbeId probe_id, const std::string& path,
                      scheduler::ProbeResult probe_result) {
                 is_answered_ =
                     !input_watcher_.saw(probe_id, path, std::move(probe_result), now_).empty();
               }),
        input_watcher_(probe_) {
    loop_.on_interrupt([] { throw Failure("interrupted"); });
  }

  void explain(NodeId root) {
    constexpr std::size_t max_depth = 16;
    std::vector<std::pair<Reason, std::size_t>> stack;

    const auto follow = [&](NodeId id, std::size_t depth) {
      std::vector<Reason> reasons = reasons_of(id);

      const store::Record record = graph_.record(id);
      if (const auto steps = steps_of(store_, record); !steps.empty()) {
        reasons.insert(reasons.begin(), {format_steps(steps, record, "")});
      }

      for (auto reason = reasons.rbegin(); reason != reasons.rend(); ++reason) {
        stack.emplace_back(*reason, std::min(depth + 1, max_depth));
      }
    };

    seen_.insert(root);
    for (follow(root, 0); !stack.empty();) {
      const auto [reason, depth] = std::move(stack.back());
      stack.pop_back();
      print_data(indented(reason.text, std::string(2 * depth, ' ')));

      if (reason.producer) {
        follow(*reason.producer, depth);
      }
    }
  }

 private:
  std::vector<Reason> reasons_of(NodeId id) {
    if (!graph_[id].is_registered()) {
      return remedies_for(id);
    }

    switch (graph_[id].progress().state) {
      case store::State::Waiting:
        return reasons_to_wait(id);
      case store::State::Running:
        return store_.is_alive(graph_[id].progress().owner)
                   ? std::vector<Reason>()
                   : as_reasons("has lost its runtime; the next `run` or `tick` repeats it");
      default:
        return as_reasons(failure_text(id));
    }
  }

  // For a run that is not registered. The commands for a few show those for the rest.
  std::vector<Reason> remedies_for(NodeId id) {
    constexpr int max_remedies = 5;

    std::vector<Reason> reasons =
        as_reasons(scheduler::time_reason(graph_, id, scheduler::Timing::Due, now_));
    if (++remedies_ > max_remedies) {
      return reasons;
    }

    const plan::Run& run = graph_[id].run;
    const scheduler::PlanCatalog& catalog = graph_.catalog();
    const store::ProjectRecord& project =
        catalog.job_table().project(catalog.job_record(run).project);

    const std::string arguments =
        fmt::format("{} {} --filter {}{}",
                    project.is_deployed() ? support::shell_word(project.source.path) : "PLAN",
                    time::format_date(run.moment.day),
                    support::shell_word(filter_for(graph_.id_of(id))), store_option_);
    reasons.push_back({"to backfill it: pwc-run run " + arguments});
    reasons.push_back({"to mark it as done: pwc-run register " + arguments + " --state succeeded"});
    return reasons;
  }

  static std::vector<Reason> as_reasons(const std::optional<std::string>& text) {
    return text ? std::vector<Reason>{{*text}} : std::vector<Reason>();
  }

  std::optional<std::string> failure_text(NodeId id) const {
    std::string details = failure_details(graph_.record(id), files_, "");
    return details.empty() ? std::nullopt : std::optional(std::move(details));
  }

  std::vector<Reason> reasons_to_wait(NodeId id) {
    graph_.link(id);
    std::vector<Reason> reasons =
        as_reasons(scheduler::time_reason(graph_, id, scheduler::Timing::Due, now_));
    const auto add = [&](const std::optional<std::string>& text) {
      if (text) {
        reasons.push_back({*text});
      }
    };

    add(occupancy_.throttle_reason(graph_, id));
    if (graph_[id].unmet_needs > 0) {
      const std::vector<Reason> needs = new_needs(id);
      reasons.insert(reasons.end(), needs.begin(), needs.end());
      return reasons;
    }

    std::ranges::for_each(data_reasons(id), add);
    add(occupancy_.concurrency_reason(graph_, id));
    if (reasons.empty()) {
      add("can start: it waits for a `run` or `tick`, or for a free slot of one (-j)");
      add(scheduler::placement_reason(graph_, id));
    }
    return reasons;
  }

  // The run has an unmet need. Each product is followed once, however many runs lack it.
  std::vector<Reason> new_needs(NodeId id) {
    std::vector<Reason> needs;
    const std::string* first = nullptr;

    for (const scheduler::ProductId need : graph_[id].needs) {
      if (graph_[need].is_met()) {
        continue;
      }

      if (!first_reasons_.contains(need) || graph_[need].producers.empty()) {
        for (Reason& reason : scheduler::reasons_for_lack(graph_, need)) {
          first_reasons_.try_emplace(need, reason.text);
          if (!reason.producer || seen_.insert(*reason.producer).second) {
            needs.push_back(std::move(reason));
          }
        }
      }
      first = first != nullptr ? first : &first_reasons_.at(need);
    }

    if (needs.empty() && first != nullptr) {
      needs.push_back({*first + " (followed elsewhere in this tree)"});
    }
    return needs;
  }

  // Looks afresh. The runtime may have had other mounts, so what it last saw is given too.
  std::vector<std::string> data_reasons(NodeId id) {
    const store::Progress& progress = graph_[id].progress();
    const store::Time created = progress.created.value_or(now_);

    scheduler::InputStatus inputs =
        scheduler::check_inputs(graph_, id, input_watcher_, {}, created, now_ - created);
    while (inputs.kind == scheduler::InputStatus::Kind::Pending) {
      input_watcher_.ask();
      for (is_answered_ = false; !is_answered_;) {
        loop_.wait(std::chrono::seconds(1));
      }
      inputs = scheduler::check_inputs(graph_, id, input_watcher_, {}, created, now_ - created);
    }

    if (!inputs.reasons.empty() && !progress.note.empty() &&
        !progress.note.starts_with(inputs.reasons.front())) {
      inputs.reasons.push_back("at the runtime's last look: " + progress.note);
    }
    return inputs.reasons;
  }

  std::string store_option_;
  store::Store& store_;
  scheduler::Graph& graph_;
  process::JobFiles files_;
  store::Time now_;
  scheduler::Occupancy occupancy_;
  std::set<NodeId> seen_;
  int remedies_ = 0;

  // Of the products that have been followed.
  std::map<scheduler::ProductId, std::string> first_reasons_;

  process::EventLoop loop_;
  process::ProbeSet probe_;
  scheduler::InputWatcher input_watcher_;
  bool is_answered_ = false;
};

}  // namespace

Exit why(const Options& options) {
  const auto store = open_existing_store(options, store::Purpose::Read);
  const store::Transaction reading(*store, store::Store::Access::Read);

  const store::Record record = find_subject(*store, options);
  const bool is_waiting = record.progress.state == store::State::Waiting;
  print_data(fmt::format("{} {}\n", record.id,
                         is_waiting ? "is waiting" : scheduler::describe_state(record.progress)));

  scheduler::PlanCatalog catalog(*store);
  const std::optional<plan::Run> run = catalog.run_of(record);
  if (!run) {
    print_data(
        fmt::format("  {}, so nothing will run it\n", scheduler::describe_orphan(catalog, record)));
    return Exit::Fine;
  }

  scheduler::History history(store.get());
  scheduler::Graph graph(catalog, history);
  WaitExplainer(options, *store, graph).explain(graph.select({&*run, 1}).front());
  return Exit::Fine;
}

}  // namespace pwc::run_cli
