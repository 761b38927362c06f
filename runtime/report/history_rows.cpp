#include "runtime/report/history_rows.h"

namespace pwc::report {

std::string_view outcome_of(const store::AttemptRecord& attempt) {
  return attempt.state == store::State::Waiting ? "cutoff" : store::name_of(attempt.state);
}

std::optional<store::Duration> time_taken(const store::AttemptRecord& attempt) {
  return attempt.started && attempt.finished ? std::optional(*attempt.finished - *attempt.started)
                                             : std::nullopt;
}

Json event_row(const operations::HistoryEvent& event, const std::string& job) {
  Json::object_t row{{"id", json_text(event.id)},
                     {"job", job},
                     {"date", event.date ? Json(time::format_date(*event.date)) : Json()}};
  for (const char* key :
       {"event", "attempt", "state", "started", "finished", "duration", "host", "user", "note"}) {
    row[key] = nullptr;
  }
  row["started"] = json_time(event.time());

  if (const auto* attempt = std::get_if<store::AttemptRecord>(&event.what)) {
    row["event"] = "attempt";
    row["attempt"] = attempt->attempt;
    row["state"] = outcome_of(*attempt);
    row["finished"] = json_time(attempt->finished);
    row["host"] = json_text(attempt->host);
    row["note"] = json_text(attempt->note);
    if (const std::optional<store::Duration> taken = time_taken(*attempt)) {
      row["duration"] = std::chrono::duration<double>(*taken).count();
    }
  } else {
    const auto& action = std::get<store::AuditRecord>(event.what);
    row["event"] = action.action;
    row["host"] = json_text(action.actor.host);
    row["user"] = action.actor.user;
    row["note"] = json_text(action.request);
  }
  return row;
}

Json next_run_row(const operations::NextRun& run, const std::string& job) {
  return Json::object_t{{"id", run.id},
                        {"state", json_state(run.state)},
                        {"job", job},
                        {"date", time::format_date(run.date)},
                        {"nominal_time", json_time(run.nominal_time)},
                        {"due", json_time(run.due)},
                        {"deadline", json_time(run.deadline)}};
}

}  // namespace pwc::report
