#include "runtime/console/api/json_lists.h"
#include "runtime/console/api/paging.h"
#include "runtime/console/api/routes.h"
#include "runtime/operations/runtimes.h"
#include "runtime/report/json_values.h"

namespace pwc::console::api {
namespace {

std::size_t read_runs_per_list(const Call& call) {
  return read_limit(call.parameters, /*usual=*/100, /*most=*/5'000);
}

Json attempts_under_way(const std::vector<store::Record>& records, std::size_t limit) {
  return json_first(records, limit, [](const store::Record& record) {
    return Json::object_t{{"id", record.id},
                          {"host", report::json_text(record.progress.host)},
                          {"started", report::json_time(record.progress.started)}};
  });
}

Json worker_node_row(const store::WorkerNode& node) {
  return Json::object_t{
      {"name", node.name}, {"slots", node.threads}, {"takes_any", node.takes_any}};
}

Json worker_row(const operations::WorkerStatus& worker, std::size_t limit) {
  const store::RuntimeRecord& record = worker.record;
  const std::optional<store::Duration> lease_age = worker.lease_age;

  return Json::object_t{
      {"host", record.host},
      {"name", record.name},
      {"alive", worker.is_alive},
      {"slots", record.slots},
      {"nodes", json_list(record.nodes, worker_node_row)},
      {"seen", report::json_time(record.seen)},
      {"lease_age_seconds", lease_age ? Json(*lease_age / std::chrono::seconds(1)) : Json()},
      {"running", attempts_under_way(worker.running, limit)}};
}

Json tick_row(const store::RuntimeRecord& tick) {
  return Json::object_t{{"host", tick.host},
                        {"only", report::json_text(tick.name)},
                        {"slots", tick.slots},
                        {"seen", report::json_time(tick.seen)}};
}

http::Response get_workers(const Call& call) {
  const std::size_t limit = read_runs_per_list(call);
  const operations::Runtimes runtimes = operations::list_runtimes(call.context);

  const auto row_of_worker = [&](const operations::WorkerStatus& worker) {
    return worker_row(worker, limit);
  };
  const auto row_of_project = [&](const operations::ProjectService& service) {
    return Json::object_t{{"project", service.label},
                          {"service", operations::name_of(service.kind)},
                          {"last_tick", report::json_time(service.last_tick)},
                          {"ticks", json_list(service.ticks, tick_row)},
                          {"running", attempts_under_way(service.running, limit)}};
  };

  return json_response({{"workers", json_list(runtimes.workers, row_of_worker)},
                        {"projects", json_list(runtimes.projects, row_of_project)},
                        {"by_hand", attempts_under_way(runtimes.by_hand, limit)},
                        {"abandoned", attempts_under_way(runtimes.abandoned, limit)}});
}

http::Response get_pools(const Call& call) {
  const std::size_t limit = read_runs_per_list(call);

  const auto row_of = [&](const operations::PoolStatus& pool) {
    return Json::object_t{{"name", pool.use.name},
                          {"project", pool.project},
                          {"size", pool.use.size},
                          {"holders", json_first(pool.use.holders, limit)},
                          {"reserved_for", json_first(pool.use.reserved_for, limit)},
                          {"queue", json_first(pool.use.queue, limit)}};
  };
  return json_response({{"pools", json_list(operations::list_pools(call.context), row_of)}});
}

}  // namespace

void add_worker_routes(Router& router) {
  router.get("/workers", {"limit"}, get_workers);
  router.get("/pools", {"limit"}, get_pools);
}

}  // namespace pwc::console::api
