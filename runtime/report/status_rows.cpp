#include "runtime/report/status_rows.h"

#include "runtime/report/status_wording.h"
#include "runtime/report/wording.h"

namespace pwc::report {

Json step_row(const operations::Step& step) {
  return Json::object_t{{"path", step.path},
                        {"state", store::name_of(step.state)},
                        {"attempt", step.attempt},
                        {"retries", step.retries},
                        {"started", json_time(step.started)},
                        {"finished", json_time(step.finished)},
                        {"note", json_text(note_of(step))}};
}

Json status_row(const operations::RunRow& row) {
  const store::Record& record = row.status.record;
  const store::Progress& progress = record.progress;

  Json steps = Json::array();
  for (const operations::Step& step : row.status.steps) {
    steps.push_back(step_row(step));
  }

  return Json::object_t{{"id", record.id},
                        {"state", store::name_of(progress.state)},
                        {"job", record.job},
                        {"date", time::format_date(record.date)},
                        {"attempts", progress.attempt},
                        {"started", json_time(progress.started)},
                        {"finished", json_time(progress.finished)},
                        {"retry_at", json_time(progress.retry_at)},
                        {"note", json_text(status_note(row.status))},
                        {"command", json_text(progress.command)},
                        {"steps", std::move(steps)},
                        {"host", json_text(progress.host)},
                        {"log", json_text(row.log.string())},
                        {"nominal_time", json_time(row.status.nominal_time)},
                        {"deadline", json_time(row.status.deadline)},
                        {"late", row.status.miss.has_value()}};
}

}  // namespace pwc::report
