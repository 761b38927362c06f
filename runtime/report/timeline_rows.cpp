#include "runtime/report/timeline_rows.h"

#include <chrono>

#include "runtime/report/forecast_wording.h"
#include "runtime/report/wording.h"

namespace pwc::report {
namespace {

Json row_with_remark(const operations::Timeline& timeline, const operations::TimelineRun& run,
                     const std::string& remark) {
  const std::optional<store::Time> end = operations::busy_until(run, timeline.now);
  const Json seconds =
      run.start && end ? Json(std::chrono::duration<double>(*end - *run.start).count()) : Json();

  return Json::object_t{
      {"id", run.id},
      {"date", time::format_date(run.date)},
      {"state", json_state(run.state)},
      {"start", json_time(run.start)},
      {"start_ms", run.start ? Json(run.start->time_since_epoch().count()) : Json()},
      {"finish", json_time(run.finish)},
      {"seconds", seconds},
      {"deadline", json_time(run.deadline)},
      {"late", run.is_late ? Json(*run.is_late) : Json()},
      {"stuck", run.is_stuck},
      {"remark", json_text(remark)}};
}

std::string remark_on_end(const operations::TimelineRun& run) {
  return run.state && !run.note.empty() ? describe_state(*run.state, run.note) : "";
}

// The store does not say whether it waited for a slot, a pool, a runtime or a retry.
std::string remark_on_record(const operations::PathStep& step) {
  constexpr store::Duration least_telling_wait = std::chrono::minutes(1);

  const operations::TimelineRun& run = step.run;
  if (run.note.empty() && run.start && step.ready &&
      *run.start - *step.ready >= least_telling_wait) {
    return "started " + format_roughly(*run.start - *step.ready) + " after it was ready";
  }
  return remark_on_end(run);
}

}  // namespace

Json timeline_row(const operations::Timeline& timeline, const operations::TimelineRun& run) {
  return row_with_remark(
      timeline, run,
      run.expected ? explain_outlook(*timeline.forecast, *run.expected) : remark_on_end(run));
}

Json path_step_row(const operations::Timeline& timeline, const operations::PathStep& step) {
  const operations::TimelineRun& run = step.run;
  const std::string remark =
      run.expected ? describe_step(*timeline.forecast, *run.expected) : remark_on_record(step);

  return Json::object_t{{"run", row_with_remark(timeline, run, remark)},
                        {"ready", json_time(step.ready)},
                        {"runs_left_out", step.runs_left_out}};
}

}  // namespace pwc::report
