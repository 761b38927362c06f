#include "runtime/alerts/causes.h"

#include <algorithm>
#include <cstdlib>
#include <tuple>
#include <utility>

#include <absl/container/flat_hash_set.h>
#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "runtime/plan/deadlines.h"
#include "runtime/scheduler/backfill.h"
#include "runtime/scheduler/inputs.h"
#include "runtime/scheduler/tick_range.h"
#include "runtime/scheduler/timing.h"
#include "runtime/support/shell_words.h"
#include "runtime/support/text.h"

namespace pwc::alerts {
namespace {

using scheduler::NodeId;
using scheduler::ProductId;
using store::State;

// A backfill may have a million runs waiting, and the jobs wait while an alert is written.
constexpr std::size_t max_consumers = 50'000;

// Few runs need one of a later date, and hardly any one that is later by more than this.
constexpr time::Day days_of_earlier_consumers = 31;

bool can_be_held_up(State state) {
  return state == State::Waiting || state == State::Suspended || state == State::TimedOut;
}

std::string with_note(std::string_view words, const std::string& note) {
  return fmt::format("{}{}{}", words, note.empty() ? "" : ": ", note);
}

// Runs that lack the same data have one topic, whatever else they lack. So have those of a backfill
// that lack the same data of different dates.
std::string topic_of_data(std::string_view note, bool is_backfill) {
  std::string topic(support::take_until(note, " (and "));
  if (is_backfill) {
    std::erase_if(topic, absl::ascii_isdigit);
  }
  return topic;
}

}  // namespace

std::string state_in_words(State state, const std::string& note) {
  switch (state) {
    case State::Failed:
      return with_note("failed", note);
    case State::TimedOut:
      return with_note("timed out", note);
    default:
      return with_note(fmt::format("is {}", store::name_of(state)), note);
  }
}

std::string pause_in_words(const std::string& job) {
  return fmt::format("the job `{}` is paused", job);
}

std::vector<NodeId> runs_behind(const scheduler::Graph& graph, std::span<const NodeId> roots) {
  std::vector<NodeId> reached(roots.begin(), roots.end());
  absl::flat_hash_set<NodeId> seen(roots.begin(), roots.end());
  absl::flat_hash_set<ProductId> followed;

  for (std::size_t next = 0; next < reached.size(); ++next) {
    const NodeId producer = reached[next];

    for (const scheduler::OutputEdge& output : graph[producer].outputs) {
      if (!graph.holds_back(producer, output.product) || !followed.insert(output.product).second) {
        continue;
      }
      for (const NodeId consumer : graph[output.product].consumers) {
        if (can_be_held_up(graph[consumer].progress().state) && seen.insert(consumer).second) {
          reached.push_back(consumer);
        }
      }
    }
  }

  reached.erase(reached.begin(), reached.begin() + std::ssize(roots));
  return reached;
}

std::vector<std::optional<Cause>> Chains::causes_of(std::span<const store::Record> records) {
  std::vector<plan::Run> runs;
  for (const store::Record& record : records) {
    if (const std::optional<plan::Run> run = catalog_.run_of(record)) {
      runs.push_back(*run);
    }
  }
  graph_.select(runs);

  std::vector<std::optional<Cause>> causes;
  for (const store::Record& record : records) {
    const std::optional<NodeId> id = graph_.find(record.key);
    causes.push_back(id ? std::optional(describe(root_of(*id))) : std::nullopt);
  }
  return causes;
}

// A run comes to the top of the stack twice: to put its producers there, and once they are done.
Chains::Root Chains::root_of(NodeId id) {
  for (std::vector<NodeId> stack{id}; !stack.empty();) {
    const NodeId top = stack.back();
    const auto [entry, is_new] = roots_.try_emplace(top);

    if (is_new) {
      for (const ProductId need : unmet_needs(top)) {
        follow(need, stack);
      }
    } else {
      if (!entry->second) {
        entry->second = weightiest_root(top, unmet_needs(top));
      }
      stack.pop_back();
    }
  }
  return *roots_.at(id);
}

void Chains::follow(ProductId need, std::vector<NodeId>& stack) {
  if (roots_of_products_.contains(need)) {
    return;
  }

  for (const scheduler::Blocker& blocker : scheduler::blockers_of(graph_, need)) {
    if (blocker.producer && !roots_.contains(*blocker.producer)) {
      stack.push_back(*blocker.producer);
    }
  }
}

// Only a run that waits, or has given up waiting, has its cause elsewhere.
std::vector<ProductId> Chains::unmet_needs(NodeId id) {
  const store::Progress& progress = graph_[id].progress();
  const bool has_waited = progress.state == State::Waiting ||
                          (progress.state == State::TimedOut && !progress.is_set_by_hand());
  if (!graph_[id].is_registered() || !has_waited) {
    return {};
  }

  graph_.link(id);
  std::vector<ProductId> needs(graph_[id].needs.begin(), graph_[id].needs.end());
  std::erase_if(needs, [&](ProductId need) { return graph_[need].is_met(); });
  return needs;
}

Chains::Root Chains::weightiest_root(NodeId id, std::span<const ProductId> needs) {
  const Root own{own_kind(id), id};
  std::optional<Root> weightiest =
      own.kind == Cause::Kind::Paused ? std::optional(own) : std::nullopt;

  for (const ProductId need : needs) {
    const std::optional<Root> root = root_behind(need, id);
    if (root && (!weightiest || root->kind < weightiest->kind)) {
      weightiest = root;
    }
  }
  return weightiest.value_or(own);
}

// A product has no root if all of its producers lie on a loop with the consumer.
std::optional<Chains::Root> Chains::root_behind(ProductId need, NodeId consumer) {
  const auto [entry, is_new] = roots_of_products_.try_emplace(need);
  std::optional<Root>& weightiest = entry->second;
  if (!is_new) {
    return weightiest;
  }

  for (const scheduler::Blocker& blocker : scheduler::blockers_of(graph_, need)) {
    const std::optional<Root> root = blocker.producer
                                         ? roots_.at(*blocker.producer)
                                         : Root{Cause::Kind::Unproduced, consumer, need};
    if (root && (!weightiest || root->kind < weightiest->kind)) {
      weightiest = root;
    }
  }
  return weightiest;
}

Cause::Kind Chains::own_kind(NodeId id) const {
  using enum Cause::Kind;

  const scheduler::Node& node = graph_[id];
  const store::Progress& progress = node.progress();
  const bool is_due =
      scheduler::due_time(catalog_.plan(node.run), catalog_.local(node.run)) <= now_;

  switch (progress.state) {
    case State::Waiting:
      break;
    case State::Running:
      return Running;
    case State::Succeeded:
      return Succeeded;
    case State::Failed:
      return Failed;
    case State::TimedOut:
      return progress.is_set_by_hand() ? Failed : Data;
    default:
      return SetAside;
  }

  if (catalog_.is_paused(node.run)) {
    return Paused;
  }
  if (!node.is_registered()) {
    return is_due ? Unregistered : NotDue;
  }
  if (progress.retry_at) {
    return Retrying;
  }
  if (scheduler::lacks_data(progress)) {
    return Data;
  }
  return is_due ? NotStarted : NotDue;
}

Cause Chains::describe(const Root& root) {
  const store::Record record = graph_.record(root.run);
  const store::Progress& progress = record.progress;
  const plan::Plan& plan = catalog_.plan(graph_[root.run].run);
  const plan::Run run = catalog_.local(graph_[root.run].run);

  const auto at = [&](std::optional<store::Time> time) {
    return scheduler::format_time(time.value_or(now_), plan.zone);
  };

  Cause cause{.kind = root.kind,
              .key = record.key,
              .id = record.id,
              .topic = record.job,
              .is_backfill = scheduler::is_backfill(plan, run, progress)};
  std::string words = state_in_words(progress.state, progress.note);
  std::string_view command = "why";

  switch (root.kind) {
    case Cause::Kind::Failed:
    case Cause::Kind::SetAside:
    case Cause::Kind::Paused:
      break;
    case Cause::Kind::Unregistered:
      words = "is not registered";
      command = "";
      break;
    case Cause::Kind::Unproduced:
      words = fmt::format("needs `{}`, which nothing makes", graph_[*root.product].name);
      break;
    case Cause::Kind::Data:
      words = progress.state == State::Waiting ? progress.note : words;
      cause.topic = topic_of_data(progress.note, cause.is_backfill);
      break;
    case Cause::Kind::Retrying:
      words = with_note("failed, and is tried again at " + at(progress.retry_at), progress.note);
      command = "logs";
      break;
    case Cause::Kind::NotDue:
      words = "is not due until " + at(scheduler::due_time(plan, run));
      command = record.row == store::RowId::None ? "" : "why";
      break;
    case Cause::Kind::Running:
      words = fmt::format("has been running on {} since {}", progress.host, at(progress.started));
      command = "logs --follow";
      break;
    case Cause::Kind::NotStarted:
      words = explain_delay(root.run, cause.topic);
      break;
    case Cause::Kind::Succeeded:
      words = "succeeded at " + at(progress.finished);
      command = "history";
      break;
  }

  cause.text =
      root.kind == Cause::Kind::Paused ? pause_in_words(record.job) : record.id + " " + words;
  if (!command.empty()) {
    cause.command = fmt::format("{} {}", command, support::shell_word(record.id));
  }
  return cause;
}

// An action that could start is mostly kept back by its own coordinator, whose topic it keeps.
std::string Chains::explain_delay(NodeId id, std::string& topic) {
  const scheduler::Node& node = graph_[id];
  const store::Progress& progress = node.progress();

  const std::vector<scheduler::PoolId> full =
      pools_.full_pools(pools_.of(catalog_, node.run), progress.gives_way);
  if (!full.empty()) {
    topic = "pool " + pools_.name(full.front());
    return scheduler::describe_wait(pools_.use_of(full.front()));
  }

  if (catalog_.batch(node.run) != nullptr) {
    topic = "not started";
  }
  return with_note("has yet to be started", progress.note);
}

HeldUp Chains::held_up_by(std::span<const store::RunKey> roots, const plan::Plan& plan,
                          time::Day date) {
  if (!std::exchange(has_consumers_, true)) {
    add_consumers(plan, date);
  }

  std::vector<NodeId> root_ids;
  for (const store::RunKey& key : roots) {
    if (const std::optional<NodeId> id = graph_.find(key)) {
      root_ids.push_back(*id);
    }
  }

  const auto is_end = [&](const scheduler::Node& node) {
    return std::ranges::all_of(node.outputs, [&](const scheduler::OutputEdge& output) {
      return graph_[output.product].consumers.empty();
    });
  };

  const std::vector<NodeId> behind = runs_behind(graph_, root_ids);
  std::vector<std::pair<time::Instant, std::string>> with_deadlines;
  std::vector<std::pair<time::Instant, std::string>> ends;

  for (const NodeId id : behind) {
    const plan::Run& run = graph_[id].run;
    std::string run_id = graph_.id_of(id);

    if (const auto deadline = plan::end_deadline(catalog_.plan(run), catalog_.local(run), run_id)) {
      with_deadlines.emplace_back(*deadline, std::move(run_id));
    } else if (is_end(graph_[id])) {
      ends.emplace_back(graph_[id].key.slot, std::move(run_id));
    }
  }

  auto& reports = with_deadlines.empty() ? ends : with_deadlines;
  std::ranges::sort(reports);

  HeldUp held_up{.runs = behind.size(), .is_partial = is_partial_};
  for (auto& report : reports) {
    held_up.reports.push_back(std::move(report.second));
  }
  return held_up;
}

// The graph has edges only to the consumers that are linked.
void Chains::add_consumers(const plan::Plan& plan, time::Day date) {
  std::vector<store::Record> records = store_.unfinished(date - days_of_earlier_consumers);
  std::erase_if(records,
                [](const store::Record& record) { return !can_be_held_up(record.progress.state); });

  is_partial_ = records.size() > max_consumers;
  if (is_partial_) {
    std::ranges::nth_element(records, records.begin() + max_consumers, {},
                             [&](const store::Record& record) {
                               return std::pair(record.date < date, std::abs(record.date - date));
                             });
    records.resize(max_consumers);
  }

  std::vector<plan::Run> runs = coming_runs(plan);
  for (const store::Record& record : records) {
    if (const std::optional<plan::Run> run = catalog_.run_of(record)) {
      runs.push_back(*run);
    }
  }
  graph_.select(runs);

  for (const store::Record& record : records) {
    if (const std::optional<NodeId> id = graph_.find(record.key)) {
      graph_.link(*id);
    }
  }
}

// A tick registers a run only once it is due, so the morning's report may not be in the store yet.
std::vector<plan::Run> Chains::coming_runs(const plan::Plan& plan) {
  const store::Time end = now_ + std::chrono::days(1);
  const time::Day last = scheduler::open_dates(plan, end).last;
  std::vector<plan::Run> runs;

  for (time::Day day = scheduler::open_dates(plan, now_).first; day <= last; ++day) {
    for (const plan::Run& run : catalog_.runs_on(day)) {
      const store::Time due = scheduler::due_time(catalog_.plan(run), catalog_.local(run));

      if (now_ < due && due < end && catalog_.job_record(run).is_ticked &&
          catalog_.first_progress(run).state != State::Succeeded) {
        runs.push_back(run);
      }
    }
  }
  return runs;
}

}  // namespace pwc::alerts
