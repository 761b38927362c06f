#include <absl/strings/numbers.h>

#include "runtime/console/api/paging.h"
#include "runtime/console/api/routes.h"
#include "runtime/operations/alerts.h"
#include "runtime/operations/audit.h"
#include "runtime/operations/times.h"
#include "runtime/report/alert_rows.h"
#include "runtime/report/audit_rows.h"

namespace pwc::console::api {
namespace {

// Both lists grow at their start, so a place is the number below which the page begins.
std::int64_t read_number_before(const Parameters& parameters) {
  std::int64_t number = INT64_MAX;
  if (const auto place = read_cursor(parameters); place && !absl::SimpleAtoi(*place, &number)) {
    refuse_cursor();
  }
  return number;
}

Json cursor_before(std::optional<std::int64_t> number) {
  return number ? Json(cursor_for(std::to_string(*number))) : Json();
}

operations::AuditRequest read_audit_request(const Parameters& parameters) {
  return {parameters.dates("dates"), parameters.text("filter").value_or("")};
}

Json audit_entry_row(const store::AuditEntry& entry) {
  constexpr std::size_t max_named = 5;
  const auto& runs = entry.record.runs;

  Json row = report::audit_row(entry.record, max_named);
  row["number"] = entry.number;
  row["run_count"] = operations::count_runs_in(entry.record);
  row["name_count"] = entry.record.names.size();
  row["dates"] = runs.empty()
                     ? Json()
                     : Json(operations::format_range({runs.begin()->first, runs.rbegin()->first}));
  return row;
}

http::Response get_audit(const Call& call) {
  const Parameters& parameters = call.parameters;
  const operations::AuditSearch search{
      .subjects = read_audit_request(parameters),
      .user = parameters.text("user").value_or(""),
      .action = parameters.text("action").value_or(""),
      .limit = read_limit(parameters, /*usual=*/50, /*most=*/1'000),
      .before = read_number_before(parameters)};

  Json rows = Json::array();
  const auto next = operations::search_audit(
      call.context, search,
      [&](const store::AuditEntry& entry) { rows.push_back(audit_entry_row(entry)); });

  return json_response({{"records", std::move(rows)}, {"next", cursor_before(next)}});
}

store::AuditRecord audit_record_of(const Call& call) {
  const std::string& text = call.path.at("number");
  std::optional<store::AuditRecord> record;

  if (std::int32_t number = 0; absl::SimpleAtoi(text, &number)) {
    record =
        operations::find_audit_record(call.context, number, read_audit_request(call.parameters));
  }
  if (!record) {
    throw http::Error(404, "no_such_record", "the audit log has no record `" + text + "`");
  }
  return std::move(*record);
}

http::Response get_audit_subjects(const Call& call) {
  Pager pager(call.parameters, /*usual_limit=*/200, /*most=*/20'000);
  const store::AuditRecord record = audit_record_of(call);

  Json runs = Json::array();
  for (const auto& [date, ids] : record.runs) {
    for (const std::string& id : ids) {
      if (pager.takes_row()) {
        runs.push_back({{"id", id}, {"date", time::format_date(date)}});
      }
    }
  }

  Json names = Json::array();
  for (const std::string& name : record.names) {
    if (pager.takes_row()) {
      names.push_back(name);
    }
  }

  return json_response({{"count", operations::count_runs_in(record) + record.names.size()},
                        {"runs", std::move(runs)},
                        {"names", std::move(names)},
                        {"next", pager.next()}});
}

http::Response get_alerts(const Call& call) {
  const Parameters& parameters = call.parameters;
  const operations::AlertSearch search{.filter = parameters.text("filter").value_or(""),
                                       .is_only_undelivered = parameters.flag("undelivered"),
                                       .limit = read_limit(parameters, /*usual=*/50, /*most=*/500),
                                       .before = read_number_before(parameters)};

  Json rows = Json::array();
  const auto next = operations::search_alerts(
      call.context, search,
      [&](const operations::AlertRow& row) { rows.push_back(report::alert_row(row)); });

  return json_response({{"alerts", std::move(rows)}, {"next", cursor_before(next)}});
}

}  // namespace

void add_activity_routes(Router& router) {
  router.get("/audit", paging_names + Names{"dates", "filter", "user", "action"}, get_audit);
  router.get("/audit/{number}/subjects", paging_names + Names{"dates", "filter"},
             get_audit_subjects);
  router.get("/alerts", paging_names + Names{"filter", "undelivered"}, get_alerts);
}

}  // namespace pwc::console::api
