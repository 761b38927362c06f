#include "runtime/operations/alerting.h"

#include <algorithm>
#include <chrono>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

#include "runtime/store/clocks.h"

namespace pwc::operations {
namespace {

// The first search waits as long, so that the scheduler has looked for data, and causes are known.
constexpr store::Duration search_interval = std::chrono::seconds(1);

}  // namespace

Alerting::Alerting(store::Store& store, process::EventLoop& loop, scheduler::Clock& clock,
                   Observer& observer, alerts::Monitor::Settings settings)
    : clock_(clock),
      observer_(observer),
      monitor_(store, std::move(settings),
               [this](std::span<const store::EventRecord> news) { report(news); }),
      courier_(store, loop, [this](const std::string& text) { observer_.warned(text); }),
      next_search_(store::uptime() + search_interval) {}

void Alerting::step(scheduler::PlanCatalog& catalog) {
  const bool is_time_to_search = store::uptime() >= next_search_;
  if (is_resting_ && !is_time_to_search) {
    return;
  }

  is_resting_ = false;
  begin(catalog);

  if (is_time_to_search) {
    search(catalog, /*is_leaving=*/false);
    next_search_ = store::uptime() + search_interval;
  } else {
    deliver();
  }
}

void Alerting::note_failure(const store::Record& record) {
  if (is_watching()) {
    monitor_.note_failure(record);
    has_seen_failure_ = true;
  }
}

// A tick that comes and goes beside a failing backfill must not release what that holds back.
void Alerting::leave(scheduler::PlanCatalog& catalog) {
  courier_.wind_down(clock_.now());
  begin(catalog);
  search(catalog, /*is_leaving=*/has_seen_failure_);
}

void Alerting::deliver() {
  if (courier_.has_results()) {
    attempt([&] { courier_.step(monitor_.projects(), clock_.now()); });
  }
}

bool Alerting::is_watching() const {
  return std::ranges::any_of(monitor_.projects(), &alerts::Project::is_watched);
}

void Alerting::begin(scheduler::PlanCatalog& catalog) {
  attempt([&] { has_new_settings_ = monitor_.begin(catalog, clock_.now()) || has_new_settings_; });
}

// What is in the outbox is delivered even if the search fails.
void Alerting::search(scheduler::PlanCatalog& catalog, bool is_leaving) {
  if (is_watching()) {
    attempt([&] { monitor_.search(catalog, clock_.now(), is_leaving); });
  }
  if (is_watching() || std::exchange(has_new_settings_, false) || courier_.has_results()) {
    attempt([&] { courier_.step(monitor_.projects(), clock_.now()); });
  }

  if (!is_resting_) {
    error_.clear();
  }
}

// Where there are no alerts to miss, an error of the store is left for the scheduler to report.
void Alerting::attempt(const std::function<void()>& work) {
  try {
    work();
  } catch (const std::runtime_error& error) {
    is_resting_ = true;

    const bool is_of_store = dynamic_cast<const store::StoreError*>(&error) != nullptr;
    if ((is_watching() || !is_of_store) && std::exchange(error_, error.what()) != error.what()) {
      observer_.warned(fmt::format("cannot see to deadlines and alerts for now: {}", error.what()));
    }
  }
}

void Alerting::report(std::span<const store::EventRecord> news) {
  constexpr std::size_t max_shown = 10;

  for (const store::EventRecord& event : news.first(std::min(news.size(), max_shown))) {
    observer_.alerted(event.text);
  }
  if (news.size() > max_shown) {
    const bool are_late = news.back().kind == store::EventKind::Late;
    observer_.alerted(fmt::format("and {} more {}", news.size() - max_shown,
                                  are_late ? "are late" : "will be late"));
  }
}

}  // namespace pwc::operations
