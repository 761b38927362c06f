// A site is a real worker that follows its plans on a real store. Only its clock, its jobs and its
// outside data are fake.

#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runtime/forecast/forecast.h"
#include "runtime/scheduler/scheduler_reloader.h"
#include "runtime/store/runtimes.h"
#include "tests/runtime/scheduler/world.h"

namespace pwc::forecast::testing {

using store::Record;

Time time_of(const std::string& text);

class Site final : scheduler::Runner, scheduler::Probe, scheduler::Observer {
 public:
  explicit Site(Time start);

  // The plan is ticked from now on, in place of any that had this path.
  void follow(plan::Plan plan, const std::string& path = "/jobs.plan");

  void start_worker(std::vector<store::WorkerNode> nodes);

  // Its attempts stay recorded as running.
  void kill_worker();

  // The worker looks for data once a minute.
  void run_until(Time end);

  Time now() const { return world_.time; }

  // It is made at the present time, from the store alone.
  Forecast forecast(Request request = {});

  // The action is in a transaction, as another process's would be.
  void change(const std::function<void(store::Store&)>& action);

  store::Store& store() { return *other_connection_; }

  std::function<Duration(const Record&)> duration_of;
  std::function<bool(const Record&)> fails = [](const Record&) { return false; };
  std::function<Time(const std::string& path)> arrival_of;

  // By id, this has when each run has succeeded.
  std::map<std::string, Time> finishes;

 private:
  struct Followed {
    plan::Plan plan;
    std::string file;
    Time next_tick;
  };

  void tick();
  void work();

  void start(scheduler::Attempt attempt) override;
  void reclaim(const Record& record) override;
  void look(scheduler::ProbeId probe_id, std::vector<std::string> paths) override;
  void changed(const Record& record, store::State previous) override;

  scheduler::ProbeId probe_for(const plan::Plan& /*plan*/) override { return {}; }

  void stop(store::RowId /*row*/) override {}

  void stop_all() override {}

  void notify(const scheduler::Notification& /*notification*/, const Record& /*record*/) override {}

  void warned(const std::string& /*text*/) override {}

  scheduler::testing::World world_;
  std::unique_ptr<store::Store> other_connection_;
  std::map<std::string, Followed> plans_;

  std::unique_ptr<store::Store> worker_connection_;
  std::optional<scheduler::SchedulerReloader> worker_;
  std::multimap<Time, std::pair<store::RowId, scheduler::Outcome>> attempts_;
  std::vector<std::string> questions_;
};

}  // namespace pwc::forecast::testing
