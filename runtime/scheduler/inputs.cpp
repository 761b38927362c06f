#include "runtime/scheduler/inputs.h"

#include <algorithm>
#include <map>
#include <string_view>

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include "runtime/plan/readiness.h"

namespace pwc::scheduler {
namespace {

// `latest` gives up here on a dataset that has a long past and no data.
constexpr std::int64_t max_missing_instances = 100'000;

// For so many of the missing ones, the store is asked whether a run is about to make them.
constexpr std::int64_t max_instances_traced = 100;

// The store has a run's reason only as its note, so these words tell the kinds apart.
constexpr std::string_view words_for_wait = "waits for ";
constexpr std::string_view words_for_producer = " to succeed, since it makes ";
constexpr std::string_view words_for_failed_look = "cannot look for ";

class InputCheck {
 public:
  InputCheck(const Graph& graph, NodeId id, InputWatcher& input_watcher,
             const InputWatcher::Freshness& since)
      : graph_(graph), id_(id), input_watcher_(input_watcher), since_(since) {}

  InputStatus of_batch(bool assumes_provisions) {
    for (const ProductId need : graph_[id_].needs) {
      const Product& product = graph_[need];
      const bool is_path = product.kind == Product::Kind::Path;
      const bool is_awaited = product.kind == Product::Kind::Awaited;
      status_.has_outside_data = status_.has_outside_data || is_path || is_awaited;

      if (is_path && look(product.name) == ProbeResult::Kind::Missing) {
        report(InputStatus::Kind::Missing, reason_for_missing(product.name));
      } else if (is_awaited && !assumes_provisions && !graph_.is_provided(id_, need)) {
        report(InputStatus::Kind::Missing, {InputReason::Kind::NotProvided, product.name});
      }
    }
    return std::move(status_);
  }

  InputStatus of_action(const plan::Action& action, Time created, Duration waited) {
    for (plan::Need& need : graph_.catalog().needs(graph_[id_].run)) {
      met_needs_.insert(std::move(need.name));
    }
    status_.has_outside_data = std::ranges::any_of(
        graph_[id_].needs, [&](ProductId need) { return is_from_outside(graph_[need]); });

    plan::Readiness readiness = plan::check_inputs(
        graph_.catalog().plan(graph_[id_].run).expressions, action, graph_[id_].run.moment,
        store::to_instant(created), std::chrono::floor<std::chrono::minutes>(waited).count(),
        [&](const plan::Event& input, const std::string& uri, const std::string& flag) {
          return is_there(input, uri, flag);
        });

    // A failed look is no obstacle if the input logic passes that instance over even were it there.
    const auto is_unknown = [&](const std::string& uri) { return unknown_.contains(uri); };
    if (!action.logic.empty() && readiness.is_ready && status_.kind != InputStatus::Kind::Pending &&
        missing_ <= max_missing_instances && std::ranges::none_of(readiness.chosen, is_unknown)) {
      for (auto& [name, uris] : readiness.facts.found_uris) {
        std::erase_if(uris, is_unknown);
      }
      return {.facts = std::move(readiness.facts), .has_outside_data = status_.has_outside_data};
    }

    if (status_.kind == InputStatus::Kind::Ready) {
      for (const std::string& missing : readiness.missing) {
        report(InputStatus::Kind::Missing, reason_for_missing(missing));
      }
    }
    if (!readiness.is_ready && status_.reasons.empty()) {
      report(InputStatus::Kind::Missing, {InputReason::Kind::BelowMinimum});
    }

    status_.facts = std::move(readiness.facts);
    return std::move(status_);
  }

 private:
  bool is_from_outside(const Product& product) const {
    return product.kind == Product::Kind::Input &&
           std::ranges::none_of(product.producers,
                                [&](NodeId producer) { return graph_[producer].is_registered(); });
  }

  // Saying yes to what is unknown ends a search, whose result is then not used. Asking about as
  // many instances again as were missing gets a long search done in few steps.
  bool is_there(const plan::Event& input, const std::string& uri, const std::string& flag) {
    if (missing_ > max_missing_instances) {
      report(InputStatus::Kind::Missing, {InputReason::Kind::TooManyMissing, flag});
      return true;
    }

    const std::optional<ProbeResult::Kind> seen = look(flag);
    if (!seen) {
      // What was missing last time is likely to be so again, and is all asked about at once.
      return !input_watcher_.was_missing(probe_id(), flag) && ++unanswered_ > missing_;
    }
    if (*seen == ProbeResult::Kind::Missing) {
      if (++missing_ <= max_instances_traced) {
        note_producers(need_for(input, uri), flag);
      }
      return false;
    }
    if (*seen != ProbeResult::Kind::Present) {
      unknown_.insert(uri);
      return true;
    }

    const plan::Need need = need_for(input, uri);
    note_producers(need, flag);
    return !unfinished_.contains(flag) && !is_own_old_output(input, need, flag);
  }

  ProbeId probe_id() { return input_watcher_.probe_for(graph_.catalog().plan(graph_[id_].run)); }

  std::optional<ProbeResult::Kind> look(const std::string& path) {
    const std::optional<ProbeResult> probe_result =
        input_watcher_.look(probe_id(), path, since_, id_);
    if (!probe_result) {
      status_.kind = InputStatus::Kind::Pending;
      return std::nullopt;
    }

    if (probe_result->kind == ProbeResult::Kind::Failed ||
        probe_result->kind == ProbeResult::Kind::Impossible) {
      report(probe_result->kind == ProbeResult::Kind::Failed ? InputStatus::Kind::Failed
                                                             : InputStatus::Kind::Impossible,
             {.kind = InputReason::Kind::CannotLook, .path = path, .error = probe_result->error});
    }
    return probe_result->kind;
  }

  plan::Need need_for(const plan::Event& input, const std::string& uri) const {
    const PlanCatalog& catalog = graph_.catalog();
    const plan::Run& run = graph_[id_].run;
    return plan::need_for_input(catalog.plan(run), catalog.local(run), input, uri);
  }

  // The graph has the producers of inputs that are always needed. This is for the others.
  void note_producers(const plan::Need& need, const std::string& flag) {
    if (met_needs_.contains(need.name)) {
      return;
    }

    PlanCatalog& catalog = graph_.catalog();
    const plan::Run& consumer = graph_[id_].run;

    const std::vector<plan::Run> producers = catalog.producers(need, consumer);
    status_.has_outside_data = status_.has_outside_data || producers.empty();

    for (const plan::Run& run : producers) {
      if (!note_producer(run, flag) &&
          graph_.exemptions().find_for_flag(need, consumer, run) == Exemption::None) {
        unfinished_.try_emplace(flag, catalog.id(run));
      }
    }
    for (const plan::Run& run : catalog.other_producers(need, consumer)) {
      note_producer(run, flag);
    }
  }

  // The result says whether the run is registered.
  bool note_producer(const plan::Run& run, const std::string& flag) {
    const std::optional<Record> record = graph_.history().find(graph_.catalog().key(run));
    if (record && record->progress.state != State::Succeeded) {
      unfinished_.try_emplace(flag, record->id);
      if (record->progress.state <= State::Running) {
        status_.awaited_producers.push_back(record->key);
      }
      status_.awaits_paused_producer |=
          record->progress.state == State::Waiting && graph_.catalog().is_paused(run);
    }
    return record.has_value();
  }

  // `latest` in a rerun must not find what the run itself made before. If the next instance has the
  // same path too, that is state which the job reads and writes again.
  bool is_own_old_output(const plan::Event& input, const plan::Need& need,
                         const std::string& flag) {
    const bool is_latest = std::ranges::count(input.searches, plan::Search::Direction::Latest,
                                              &plan::Search::direction) > 0;
    return is_latest && need.is_rewritten && graph_[id_].progress().attempt > 0 &&
           graph_.catalog().producers(need, graph_[id_].run).empty() &&
           passed_over_.insert(flag).second;
  }

  InputReason reason_for_missing(const std::string& path) const {
    const auto producer = unfinished_.find(path);
    if (producer != unfinished_.end()) {
      return {InputReason::Kind::AwaitsProducer, path, producer->second};
    }
    return {InputReason::Kind::Missing, path};
  }

  void report(InputStatus::Kind kind, InputReason reason) {
    const bool leads = kind > status_.kind;
    status_.reasons.insert(leads ? status_.reasons.begin() : status_.reasons.end(),
                           std::move(reason));
    status_.kind = std::max(status_.kind, kind);
  }

  const Graph& graph_;
  NodeId id_;
  InputWatcher& input_watcher_;
  InputWatcher::Freshness since_;

  absl::flat_hash_set<plan::ProductName> met_needs_;
  InputStatus status_;
  std::int64_t missing_ = 0;
  std::int64_t unanswered_ = 0;

  // The first holds instances that could not be looked for, the second flags that a search passed
  // over.
  absl::flat_hash_set<std::string> unknown_;
  absl::flat_hash_set<std::string> passed_over_;

  // Each flag maps to a run that makes it and has yet to succeed.
  std::map<std::string, std::string> unfinished_;
};

}  // namespace

std::string describe(const InputReason& reason) {
  using enum InputReason::Kind;

  switch (reason.kind) {
    case Missing:
      return fmt::format("{}{}, which is missing", words_for_wait, reason.path);
    case NotProvided:
      return fmt::format("{}`{}`, which has not been provided", words_for_wait, reason.path);
    case AwaitsProducer:
      return fmt::format("{}{}{}{}", words_for_wait, reason.producer, words_for_producer,
                         reason.path);
    case CannotLook:
      return fmt::format("{}{}: {}", words_for_failed_look, reason.path, reason.error);
    case TooManyMissing:
      return fmt::format("{}data: {} instances are missing, such as {}", words_for_wait,
                         max_missing_instances, reason.path);
    case BelowMinimum:
      return fmt::format("{}the `min` of its input logic", words_for_wait);
  }
  return "";
}

bool lacks_data(const Progress& progress) {
  const std::string& note = progress.note;
  const bool is_missing =
      note.starts_with(words_for_wait) && note.find(words_for_producer) == std::string::npos;
  return progress.state == State::Waiting && (is_missing || has_failed_look(progress));
}

bool has_failed_look(const Progress& progress) {
  return progress.state == State::Waiting && progress.note.starts_with(words_for_failed_look);
}

InputStatus check_inputs(const Graph& graph, NodeId id, InputWatcher& input_watcher,
                         const InputWatcher::Freshness& since, Time created, Duration waited,
                         bool assumes_provisions) {
  InputCheck check(graph, id, input_watcher, since);

  if (const plan::Action* action = graph.catalog().action(graph[id].run)) {
    // Its finished steps may have used the inputs up, and what it found is recorded with them.
    if (graph.history().has_begun(graph[id].row, graph[id].progress())) {
      return {};
    }
    return check.of_action(*action, created, waited);
  }
  return check.of_batch(assumes_provisions);
}

}  // namespace pwc::scheduler
