#include "runtime/report/prometheus.h"

#include <algorithm>
#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "runtime/support/prose.h"

namespace pwc::report {
namespace {

// Every metric is a gauge, and its samples stand together. One that has no sample is left out.
class Gauges {
 public:
  void add(std::string_view name, std::string_view help, const std::string& labels,
           std::int64_t value) {
    auto gauge = std::ranges::find(gauges_, name, &Gauge::name);
    if (gauge == gauges_.end()) {
      gauge = gauges_.insert(gauge,
                             {name, fmt::format("# HELP {0} {1}\n# TYPE {0} gauge\n", name, help)});
    }
    gauge->text += fmt::format("{}{} {}\n", name, labels.empty() ? "" : "{" + labels + "}", value);
  }

  std::string text() const {
    std::string text;
    for (const Gauge& gauge : gauges_) {
      text += gauge.text;
    }
    return text;
  }

 private:
  struct Gauge {
    std::string_view name;
    std::string text;
  };

  std::vector<Gauge> gauges_;
};

// The format takes only UTF-8, which a path need not be.
std::string metric_label(std::string_view name, std::string_view value) {
  return fmt::format("{}=\"{}\"", name,
                     absl::StrReplaceAll(support::printable(value),
                                         {{"\\", "\\\\"}, {"\"", "\\\""}, {"\n", "\\n"}}));
}

std::int64_t whole_seconds(store::Duration duration) {
  return std::chrono::duration_cast<std::chrono::seconds>(duration).count();
}

void add_pool_gauges(Gauges& gauges, const std::string& project, const scheduler::PoolUse& pool) {
  const std::string labels = project + "," + metric_label("pool", pool.name);

  gauges.add("pwc_pool_size", "Places in the pool.", labels, pool.size);
  gauges.add("pwc_pool_running_runs", "Runs that have a place in the pool.", labels,
             std::ssize(pool.holders));
  gauges.add("pwc_pool_waiting_runs", "Runs that could start if the pool had room.", labels,
             std::ssize(pool.queue));
}

void add_project_gauges(Gauges& gauges, const operations::ProjectMetrics& project,
                        store::Time now) {
  const std::string labels = metric_label("project", project.label);
  const std::string runs_help =
      fmt::format("Runs by state. Successes are those of the store's last {} dates.",
                  operations::dates_of_counted_successes);

  for (std::size_t state = 0; state < project.runs.size(); ++state) {
    gauges.add("pwc_runs", runs_help,
               labels + "," + metric_label("state", store::state_names[state]),
               project.runs[state]);
  }

  gauges.add("pwc_late_runs", "Runs that have missed a deadline and have still not succeeded.",
             labels, project.late_runs);
  gauges.add("pwc_abandoned_runs", "Runs that are recorded as running, but whose runtime has died.",
             labels, project.abandoned_runs);
  gauges.add("pwc_paused_jobs", "Jobs that are paused.", labels, project.paused_jobs);

  if (project.last_tick) {
    gauges.add("pwc_last_tick_age_seconds", "Time since the project was last ticked.", labels,
               whole_seconds(now - *project.last_tick));
  }
  for (const scheduler::PoolUse& pool : project.pools) {
    add_pool_gauges(gauges, labels, pool);
  }
}

void add_worker_gauges(Gauges& gauges, const operations::WorkerStatus& worker) {
  const std::string labels =
      metric_label("host", worker.record.host) + "," + metric_label("worker", worker.record.name);

  gauges.add("pwc_worker_up", "1 for a worker that is alive, and 0 for one that has died.", labels,
             worker.is_alive ? 1 : 0);
  gauges.add("pwc_worker_slots", "Runs that the worker can run at once.", labels,
             worker.record.slots);
  gauges.add("pwc_worker_running_runs", "Runs that the worker has.", labels,
             std::ssize(worker.running));

  if (worker.lease_age) {
    gauges.add("pwc_worker_lease_age_seconds", "Time since the worker renewed its lease.", labels,
               whole_seconds(*worker.lease_age));
  }
}

}  // namespace

std::string prometheus_text(const operations::Metrics& figures) {
  Gauges gauges;

  for (const operations::ProjectMetrics& project : figures.projects) {
    add_project_gauges(gauges, project, figures.time);
  }
  for (const operations::WorkerStatus& worker : figures.workers) {
    add_worker_gauges(gauges, worker);
  }
  gauges.add("pwc_undelivered_alerts", "Alerts that have yet to go through one of their channels.",
             "", figures.undelivered_alerts);

  // The ages are as of this time, so a file that is no longer written must not pass for news.
  gauges.add("pwc_metrics_timestamp_seconds", "When these figures were read from the store.", "",
             store::to_instant(figures.time));

  return gauges.text();
}

}  // namespace pwc::report
