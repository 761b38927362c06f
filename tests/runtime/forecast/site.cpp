#include "tests/runtime/forecast/site.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "compiler/backend/plan/plan_writer.h"
#include "runtime/scheduler/registrar.h"

namespace pwc::forecast::testing {

using scheduler::Outcome;

Time time_of(const std::string& text) {
  return store::to_time(scheduler::testing::instant_of(text));
}

Site::Site(Time start) : other_connection_(world_.open_store()) {
  world_.time = start;
}

void Site::follow(plan::Plan plan, const std::string& path) {
  std::string file = backend::encode_plan(plan);
  plans_[path] = {std::move(plan), std::move(file), now()};
  tick();
}

void Site::start_worker(std::vector<store::WorkerNode> nodes) {
  worker_connection_ = world_.open_store();

  const store::RuntimeRecord record{.kind = store::RuntimeRecord::Kind::Worker,
                                    .host = "host",
                                    .owner = worker_connection_->self(),
                                    .nodes = nodes,
                                    .seen = now()};
  change([&](store::Store& store) { store.runtimes().set({&record, 1}); });

  scheduler::Policy policy{.timing = scheduler::Timing::StartTime, .poll = std::chrono::minutes(1)};
  policy.takes = [](const store::JobRecord& /*job*/) { return true; };
  policy.host = record.host;
  policy.nodes = std::move(nodes);

  worker_.emplace(policy, scheduler::Services{world_, *worker_connection_, *this, *this, *this},
                  scheduler::InitialRuns());
}

void Site::kill_worker() {
  worker_.reset();
  worker_connection_.reset();
  attempts_.clear();
  questions_.clear();
}

void Site::run_until(Time end) {
  while (true) {
    tick();
    work();
    if (now() >= end) {
      return;
    }

    const Time next_minute =
        std::chrono::floor<std::chrono::minutes>(now()) + std::chrono::minutes(1);
    world_.time = std::min({end, next_minute, attempts_.empty() ? end : attempts_.begin()->first});
  }
}

Forecast Site::forecast(Request request) {
  request.now = now();
  return predict(*other_connection_, request);
}

void Site::change(const std::function<void(store::Store&)>& action) {
  store::Transaction transaction(*other_connection_);
  action(*other_connection_);
  transaction.commit();
}

void Site::tick() {
  for (auto& [path, followed] : plans_) {
    if (followed.next_tick <= now()) {
      const scheduler::PlanVersion version{followed.plan, followed.file, {"host", path}};
      scheduler::Registrar(version, *other_connection_).enter_due({now()});
      followed.next_tick = scheduler::next_due_time(followed.plan, now());
    }
  }
}

void Site::work() {
  if (!worker_) {
    return;
  }

  do {
    for (const std::string& path : std::exchange(questions_, {})) {
      using enum scheduler::ProbeResult::Kind;
      worker_->scheduler().saw({}, path, {arrival_of(path) <= now() ? Present : Missing});
    }

    while (!attempts_.empty() && attempts_.begin()->first <= now()) {
      const auto [row, outcome] = attempts_.extract(attempts_.begin()).mapped();
      worker_->scheduler().finished(row, outcome);
    }

    worker_->step();
    if (const std::optional<std::string>& error = worker_->scheduler().transient_error()) {
      throw std::runtime_error(*error);
    }
  } while (!questions_.empty() || worker_->pause() == Duration());
}

void Site::start(scheduler::Attempt attempt) {
  const Record& record = attempt.record;
  attempts_.emplace(
      now() + duration_of(record),
      std::pair(record.row, fails(record) ? Outcome{Outcome::Kind::Failed, "exited"} : Outcome()));
}

void Site::reclaim(const Record& record) {
  attempts_.emplace(now(), std::pair(record.row, Outcome{Outcome::Kind::Stopped}));
}

void Site::look(scheduler::ProbeId /*probe_id*/, std::vector<std::string> paths) {
  questions_.insert(questions_.end(), paths.begin(), paths.end());
}

void Site::changed(const Record& record, store::State /*previous*/) {
  if (record.progress.state == store::State::Succeeded) {
    finishes[record.id] = now();
  }
}

}  // namespace pwc::forecast::testing
