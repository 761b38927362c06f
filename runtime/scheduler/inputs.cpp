#include "runtime/scheduler/inputs.h"

#include <algorithm>
#include <map>

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include "runtime/plan/readiness.h"

namespace pwc::scheduler {
namespace {

// Where `latest` gives up on a dataset that has a long past and no data.
constexpr std::int64_t max_missing_instances = 100'000;

class InputSurvey {
 public:
  InputSurvey(const Graph& graph, NodeId id, Lookout& lookout, const Lookout::Freshness& since)
      : graph_(graph), id_(id), lookout_(lookout), since_(since) {}

  InputStatus of_batch() {
    for (const ProductId need : graph_[id_].needs) {
      const Product& product = graph_[need];
      if (product.kind == Product::Kind::Path && look(product.name) == Sighting::Kind::Missing) {
        report(InputStatus::Kind::Missing, describe_missing(product.name));
      }
    }
    return std::move(status_);
  }

  InputStatus of_action(const plan::Action& action, Time created, Duration waited) {
    for (plan::Need& need : graph_.catalog().needs(graph_[id_].run)) {
      met_needs_.insert(std::move(need.name));
    }

    plan::Readiness readiness = plan::check_inputs(
        graph_.catalog().plan(graph_[id_].run).expressions, action, graph_[id_].run.moment,
        store::to_instant(created), std::chrono::floor<std::chrono::minutes>(waited).count(),
        [&](const plan::Event& input, const std::string& uri, const std::string& flag) {
          return is_there(input, uri, flag);
        });

    if (status_.kind == InputStatus::Kind::Ready) {
      for (const std::string& missing : readiness.missing) {
        report(InputStatus::Kind::Missing, describe_missing(missing));
      }
    }
    if (!readiness.is_ready && status_.reasons.empty()) {
      report(InputStatus::Kind::Missing, "waits for the `min` of its input logic");
    }

    status_.facts = std::move(readiness.facts);
    return std::move(status_);
  }

 private:
  // Saying yes to what is unknown ends a search, whose result is then not used. Asking about as
  // many instances again as were missing gets a long search done in few steps.
  bool is_there(const plan::Event& input, const std::string& uri, const std::string& flag) {
    if (missing_ > max_missing_instances) {
      report(InputStatus::Kind::Missing,
             fmt::format("waits for data: {} instances are missing, such as {}",
                         max_missing_instances, flag));
      return true;
    }

    const std::optional<Sighting::Kind> seen = look(flag);
    if (!seen) {
      // What was missing last time is likely to be so again, and is all asked about at once.
      return !lookout_.was_missing(flag) && ++unanswered_ > missing_;
    }
    if (*seen == Sighting::Kind::Missing) {
      ++missing_;
      return false;
    }
    return *seen != Sighting::Kind::Present || !is_unfinished(input, uri, flag);
  }

  std::optional<Sighting::Kind> look(const std::string& path) {
    const std::optional<Sighting> sighting = lookout_.look(path, since_, id_);
    if (!sighting) {
      status_.kind = InputStatus::Kind::Pending;
      return std::nullopt;
    }

    if (sighting->kind == Sighting::Kind::Failed || sighting->kind == Sighting::Kind::Impossible) {
      report(sighting->kind == Sighting::Kind::Failed ? InputStatus::Kind::Failed
                                                      : InputStatus::Kind::Impossible,
             fmt::format("cannot look for {}: {}", path, sighting->error));
    }
    return sighting->kind;
  }

  // The graph has the producers of inputs that are always needed. This is for the others.
  bool is_unfinished(const plan::Event& input, const std::string& uri, const std::string& flag) {
    Catalog& catalog = graph_.catalog();
    const plan::Run& consumer = graph_[id_].run;

    const plan::Need need =
        plan::need_for_input(catalog.plan(consumer), catalog.local(consumer), input, uri);
    if (met_needs_.contains(need.name)) {
      return false;
    }

    std::vector<plan::Run> producers = catalog.producers(need, consumer);
    for (const plan::Run& run : catalog.other_producers(need, consumer)) {
      producers.push_back(run);
    }

    for (const plan::Run& run : producers) {
      const std::optional<Record> record = graph_.history().find(catalog.key(run));
      if (record && record->progress.state != State::Succeeded) {
        unfinished_[flag] = record->id;
        return true;
      }
    }
    return false;
  }

  std::string describe_missing(const std::string& path) const {
    const auto producer = unfinished_.find(path);
    if (producer != unfinished_.end()) {
      return fmt::format("waits for {} to succeed, since it makes {}", producer->second, path);
    }
    return fmt::format("waits for {}, which is missing", path);
  }

  void report(InputStatus::Kind kind, std::string reason) {
    const bool leads = kind > status_.kind;
    status_.reasons.insert(leads ? status_.reasons.begin() : status_.reasons.end(),
                           std::move(reason));
    status_.kind = std::max(status_.kind, kind);
  }

  const Graph& graph_;
  NodeId id_;
  Lookout& lookout_;
  Lookout::Freshness since_;

  absl::flat_hash_set<plan::ProductName> met_needs_;
  InputStatus status_;
  std::int64_t missing_ = 0;
  std::int64_t unanswered_ = 0;

  // For a flag that is there, the run that has yet to succeed.
  std::map<std::string, std::string> unfinished_;
};

}  // namespace

InputStatus check_inputs(const Graph& graph, NodeId id, Lookout& lookout,
                         const Lookout::Freshness& since, Time created, Duration waited) {
  InputSurvey survey(graph, id, lookout, since);

  if (const plan::Action* action = graph.catalog().action(graph[id].run)) {
    // Its finished steps may have used the inputs up, and what it found is recorded with them.
    if (graph.history().has_begun(graph[id].row, graph[id].progress())) {
      return {};
    }
    return survey.of_action(*action, created, waited);
  }
  return survey.of_batch();
}

}  // namespace pwc::scheduler
