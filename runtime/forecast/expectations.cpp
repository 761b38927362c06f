#include "runtime/forecast/expectations.h"

#include <algorithm>

#include "runtime/scheduler/timeouts.h"

namespace pwc::forecast {
namespace {

using scheduler::Product;

Duration scaled(Duration duration, double factor) {
  return std::chrono::round<Duration>(duration * factor);
}

void hold_until(Expectation& expected, std::optional<Time> time, Wait wait) {
  if (time && *time > expected.not_before) {
    expected.not_before = *time;
    expected.wait = std::move(wait);
  }
}

}  // namespace

Expectations::Expectations(const scheduler::Graph& graph, const TimingTable& timings, Time now,
                           bool has_workers)
    : graph_(graph),
      timings_(timings),
      now_(now),
      has_workers_(has_workers),
      pace_(present_pace()) {
  by_node_.reserve(graph.size());

  for (std::size_t index = 0; index < graph.size(); ++index) {
    const auto id = static_cast<NodeId>(index);
    by_node_.push_back(graph[id].is_selected ? expect(id) : Expectation());
  }
}

const Expectation* Expectations::find(NodeId id) const {
  return graph_[id].is_selected ? &by_node_[support::index_of(id)] : nullptr;
}

Duration Expectations::duration_of(NodeId id) const {
  return by_node_[support::index_of(id)].duration;
}

std::optional<Time> Expectations::not_before(NodeId id) const {
  const Expectation& expected = by_node_[support::index_of(id)];
  if (expected.gives_up) {
    return Time::max();
  }
  return expected.not_before > now_ ? std::optional(expected.not_before) : std::nullopt;
}

// A slow cluster slows all jobs alike. That shows in the producers that have just succeeded.
double Expectations::present_pace() const {
  constexpr Duration recent = std::chrono::hours(4);
  constexpr Duration shortest_telling = std::chrono::minutes(1);

  std::vector<double> ratios;
  for (std::size_t index = 0; index < graph_.size(); ++index) {
    const scheduler::Node& node = graph_[static_cast<NodeId>(index)];
    const store::Progress& progress = node.progress();

    if (node.outputs.empty() || progress.state != State::Succeeded || progress.is_marked ||
        !progress.started || !progress.finished || *progress.finished < now_ - recent) {
      continue;
    }

    const std::optional<Duration> usual_time =
        timings_.usual_duration(graph_.catalog().job_name(node.run));
    if (usual_time && *usual_time >= shortest_telling) {
      const std::chrono::duration<double> taken = *progress.finished - *progress.started;
      ratios.push_back(taken / *usual_time);
    }
  }
  return pace_of(std::move(ratios));
}

Expectation Expectations::expect(NodeId id) const {
  const scheduler::Node& node = graph_[id];
  const scheduler::PlanCatalog& catalog = graph_.catalog();
  const State state = node.progress().state;

  Expectation expected{.due = scheduler::due_time(catalog.plan(node.run), catalog.local(node.run))};
  if (!OverlayStore::is_made_up(node.row)) {
    expected.state = state;
    expected.attempt = node.progress().attempt;
  }
  if (state != State::Waiting && state != State::Running) {
    return expected;
  }

  const store::JobTimings& timings = timings_.of(catalog.job_name(node.run));
  expect_duration(id, timings, expected);
  if (state == State::Waiting) {
    expect_start_time(id, expected);
    expect_data(id, timings, expected);
  }
  return expected;
}

void Expectations::expect_duration(NodeId id, const store::JobTimings& timings,
                                   Expectation& expected) const {
  constexpr Duration least_time_left = std::chrono::seconds(1);

  if (timings.durations.empty()) {
    expected.doubt = Doubt::Duration;
    return;
  }

  // Tonight's pace says nothing about tomorrow's.
  const double pace = expected.due <= now_ ? pace_ : 1;
  expected.duration = scaled(usual(timings.durations), pace);

  if (const store::Progress& progress = graph_[id].progress(); progress.state == State::Running) {
    const Duration elapsed = now_ - progress.started.value_or(now_);
    const Remainder remainder = remainder_after(scaled(elapsed, 1 / pace), timings.durations);

    expected.time_left = std::max(scaled(remainder.time_left, pace), least_time_left);
    expected.is_overdue = remainder.is_overdue;
  }
}

// A run is registered once it is due, and ticks start none before. What is registered by hand for
// workers waits only for a start time of its own.
void Expectations::expect_start_time(NodeId id, Expectation& expected) const {
  const scheduler::PlanCatalog& catalog = graph_.catalog();
  const plan::Run& run = graph_[id].run;

  const bool is_for_workers =
      expected.state && (has_workers_ || !catalog.job_record(run).is_ticked);
  const std::optional<Time> start =
      is_for_workers ? scheduler::earliest_start(catalog.plan(run), catalog.local(run),
                                                 scheduler::Timing::StartTime)
                     : expected.due;

  hold_until(expected, start, {Wait::Kind::DueTime});
  hold_until(expected, graph_[id].progress().retry_at, {Wait::Kind::Retry});
}

// A forecast looks for no data. It knows that some is missing only if a runtime has missed it, or
// if it is a product that nobody has provided.
void Expectations::expect_data(NodeId id, const store::JobTimings& timings,
                               Expectation& expected) const {
  constexpr Duration least_further_delay = std::chrono::minutes(10);
  constexpr Duration longest_delay = std::chrono::days(1);

  const store::Progress& progress = graph_[id].progress();
  const bool was_missed = scheduler::lacks_data(progress);
  if (!was_missed && (progress.arrived || progress.attempt > 0)) {
    return;
  }

  // What `latest`, `future` and input logic look for is not in the graph.
  const std::optional<scheduler::ProductId> need = outside_need(id);
  const bool may_have_other_inputs =
      graph_.catalog().action(graph_[id].run) != nullptr && !timings.arrivals.empty();
  if (!was_missed && !need && !may_have_other_inputs) {
    return;
  }

  const bool is_missing = was_missed || (need && graph_[*need].kind == Product::Kind::Awaited);
  const Wait wait{Wait::Kind::Data, need ? graph_[*need].name : ""};
  const Duration elapsed = now_ - expected.due;
  expected.note = was_missed ? progress.note : "";

  if (timings.arrivals.empty() ||
      (is_missing && elapsed > std::ranges::max(timings.arrivals) + longest_delay)) {
    expected.doubt = std::max(expected.doubt, is_missing ? Doubt::MissingData : Doubt::Arrival);
    expected.wait = is_missing ? wait : expected.wait;
    return;
  }

  const Duration usual_delay = usual(timings.arrivals);
  Time arrival = expected.due + usual_delay;

  if (is_missing) {
    const Remainder remainder = remainder_after(elapsed, timings.arrivals);
    arrival = now_ + (elapsed < usual_delay ? remainder.time_left
                                            : std::max(remainder.time_left, least_further_delay));
    expected.is_overdue = remainder.is_overdue;
  }

  hold_until(expected, arrival, wait);
  expected.gives_up =
      expected.wait.kind == Wait::Kind::Data && arrival > end_of_patience(id, expected.due);
}

// Of several, this is the one that is known to be missing.
std::optional<scheduler::ProductId> Expectations::outside_need(NodeId id) const {
  std::optional<scheduler::ProductId> first;

  for (const scheduler::ProductId need : graph_[id].needs) {
    const Product& product = graph_[need];
    if (product.kind == Product::Kind::Awaited && !graph_.is_provided(id, need)) {
      return need;
    }

    const bool is_outside = product.kind == Product::Kind::Path ||
                            (product.kind == Product::Kind::Input && product.producers.empty());
    if (is_outside &&
        (!first || graph_[id].progress().note.find(product.name) != std::string::npos)) {
      first = need;
    }
  }
  return first;
}

// The scheduler misses no data in play, so it gives up on none.
Time Expectations::end_of_patience(NodeId id, Time due) const {
  const scheduler::PlanCatalog& catalog = graph_.catalog();
  const scheduler::Node& node = graph_[id];
  Time end = scheduler::wait_limit_of(graph_, id).value_or(Time::max());

  if (const plan::Action* action = catalog.action(node.run)) {
    const Time created = std::max(node.progress().created.value_or(now_), due);
    end = std::min(end, scheduler::timeout_time(action->controls, created).value_or(end));
  }
  return std::max(end, now_);
}

}  // namespace pwc::forecast
