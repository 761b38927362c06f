#include "runtime/operations/timeline.h"

#include <array>
#include <cmath>
#include <deque>
#include <memory>
#include <mutex>

#include "runtime/console/api/forecast_limits.h"
#include "runtime/console/api/json_lists.h"
#include "runtime/console/api/paging.h"
#include "runtime/console/api/routes.h"
#include "runtime/operations/timeline_load.h"
#include "runtime/operations/times.h"
#include "runtime/report/forecast_rows.h"
#include "runtime/report/timeline_rows.h"

namespace pwc::console::api {
namespace {

using operations::Timeline;

// The last few timelines are kept, so that searching and paging one takes no new forecast.
class TimelineSnapshots {
 public:
  struct Snapshot {
    std::string name;
    operations::TimelineRequest request;
    Timeline timeline;
  };

  std::shared_ptr<const Snapshot> take(const operations::Context& context,
                                       const operations::TimelineRequest& request) {
    constexpr std::size_t max_kept = 4;

    Timeline timeline = operations::timeline(context, request);
    std::string name = std::to_string(timeline.now.time_since_epoch().count());
    auto snapshot =
        std::make_shared<const Snapshot>(Snapshot{std::move(name), request, std::move(timeline)});

    const std::scoped_lock lock(mutex_);
    kept_.push_front(snapshot);
    kept_.resize(std::min(kept_.size(), max_kept));
    return snapshot;
  }

  // The result is null unless it is still kept, and is of what the request asks for.
  std::shared_ptr<const Snapshot> find(const std::string& name,
                                       const operations::TimelineRequest& request) {
    const std::scoped_lock lock(mutex_);

    for (const std::shared_ptr<const Snapshot>& snapshot : kept_) {
      const time::Day date = snapshot->timeline.date;
      if (snapshot->name == name && snapshot->request.slots == request.slots &&
          request.date.value_or(date) == date) {
        return snapshot;
      }
    }
    return nullptr;
  }

 private:
  std::mutex mutex_;
  std::deque<std::shared_ptr<const Snapshot>> kept_;
};

operations::TimelineRequest read_timeline_request(const Parameters& parameters) {
  return {.date = parameters.date("date"),
          .slots = read_slots(parameters),
          .max_coming_runs = max_coming_runs};
}

Json load_row(const operations::TimelineLoad& load) {
  const auto row_of = [](const operations::LoadPeriod& period) {
    constexpr double steps_per_run = 1'000;

    return Json::object_t{{"runs", std::ceil(period.runs * steps_per_run) / steps_per_run},
                          {"deadlines", period.deadlines},
                          {"late", period.late}};
  };

  if (load.periods.empty()) {
    return {};
  }
  return Json::object_t{{"start", report::json_time(load.start)},
                        {"period_seconds", load.period / std::chrono::seconds(1)},
                        {"periods", json_list(load.periods, row_of)},
                        {"runs_outside", load.runs_outside}};
}

Json critical_path_row(const Timeline& timeline, const operations::CriticalPath& path) {
  constexpr std::array reason_names{"chosen", "deadline", "stuck", "last"};

  const auto row_of = [&](const operations::PathStep& step) {
    return report::path_step_row(timeline, step);
  };
  return Json::object_t{{"reason", reason_names.at(static_cast<std::size_t>(path.reason))},
                        {"steps", json_list(path.steps, row_of)}};
}

http::Response get_timeline(const Call& call, TimelineSnapshots& snapshots) {
  operations::TimelineRequest request = read_timeline_request(call.parameters);
  request.run = call.parameters.text("run").value_or("");

  const auto snapshot = snapshots.take(call.context, request);
  const Timeline& timeline = snapshot->timeline;
  const operations::TimelineTotals totals = operations::totals_of(timeline);

  const auto row_of = [&](const operations::CriticalPath& path) {
    return critical_path_row(timeline, path);
  };
  return json_response(
      {{"date", time::format_date(timeline.date)},
       {"zone", timeline.zone.name()},
       {"now", report::json_time(timeline.now)},
       {"snapshot", snapshot->name},
       {"basis", timeline.forecast ? report::forecast_basis(*timeline.forecast) : Json()},
       {"runs", timeline.runs.size()},
       {"ended", totals.ended},
       {"stuck", totals.stuck},
       {"untimed", totals.untimed},
       {"start", report::json_time(totals.start)},
       {"finish", report::json_time(totals.finish)},
       {"deadlines", report::deadline_counts(totals.deadlines)},
       {"load", load_row(operations::load_of(timeline))},
       {"paths", json_list(timeline.paths, row_of)}});
}

operations::TimelineSearch read_timeline_search(const Parameters& parameters) {
  using enum operations::TimelineSearch::Order;

  const auto read_time = [&](std::string_view name) {
    const std::optional<std::string> text = parameters.text(name);
    return text ? std::optional(operations::require_time(*text, time::Zone())) : std::nullopt;
  };

  const std::string order = parameters.choice("order", {"start", "duration", "deadline"});
  const auto other_order = order == "duration" ? Duration : Deadline;

  return {.order = order == "start" ? Start : other_order,
          .filter = parameters.text("filter").value_or(""),
          .from = read_time("from"),
          .to = read_time("to")};
}

http::Response get_timeline_runs(const Call& call, TimelineSnapshots& snapshots) {
  const operations::TimelineRequest request = read_timeline_request(call.parameters);
  const operations::TimelineSearch search = read_timeline_search(call.parameters);
  Pager pager(call.parameters, /*usual_limit=*/50, /*most=*/20'000);

  auto snapshot = snapshots.find(call.parameters.text("snapshot").value_or(""), request);
  if (!snapshot) {
    snapshot = snapshots.take(call.context, request);
  }

  const Timeline& timeline = snapshot->timeline;
  const auto found = operations::search_timeline(timeline, search);

  Json rows = Json::array();
  for (const operations::TimelineRun* run : found) {
    if (pager.takes_row()) {
      rows.push_back(report::timeline_row(timeline, *run));
    }
  }
  return json_response({{"now", report::json_time(timeline.now)},
                        {"snapshot", snapshot->name},
                        {"count", found.size()},
                        {"runs", std::move(rows)},
                        {"next", pager.next()}});
}

}  // namespace

void add_timeline_routes(Router& router) {
  const auto snapshots = std::make_shared<TimelineSnapshots>();

  router.get("/timeline", {"date", "slots", "run"},
             [snapshots](const Call& call) { return get_timeline(call, *snapshots); });
  router.get("/timeline/runs",
             paging_names + Names{"date", "slots", "snapshot", "filter", "order", "from", "to"},
             [snapshots](const Call& call) { return get_timeline_runs(call, *snapshots); });
}

}  // namespace pwc::console::api
