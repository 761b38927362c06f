#include "runtime/report/forecast_rows.h"

#include <array>

#include <absl/strings/strip.h>

#include "runtime/report/forecast_wording.h"

namespace pwc::report {
namespace {

// They are in the order of `Wait::Kind`.
constexpr std::array<const char*, 12> wait_kind_names{
    nullptr, "due",         "retry",  "producer", "data",         "slot",
    "pool",  "coordinator", "worker", "resume",   "registration", "product"};

Json json_run_id(const forecast::Forecast& forecast, std::optional<forecast::RunIndex> index) {
  return index ? Json(forecast.runs[*index].id) : Json();
}

// Whole paths would make the rows of a long chain grow with its square.
Json json_critical_path(const forecast::Forecast& forecast, forecast::RunIndex index) {
  constexpr std::size_t max_runs = 20;

  const std::vector<forecast::RunIndex> path = forecast.critical_path(index, max_runs);
  Json::array_t ids;
  ids.reserve(path.size());
  for (auto step = path.rbegin(); step != path.rend(); ++step) {
    ids.emplace_back(forecast.runs[*step].id);
  }
  return ids;
}

}  // namespace

Json forecast_row(const forecast::Forecast& forecast, forecast::RunIndex index) {
  const forecast::ExpectedRun& run = forecast.runs[index];
  const char* wait = wait_kind_names.at(static_cast<std::size_t>(run.wait.kind));

  return Json::object_t{{"id", run.id},
                        {"state", json_state(run.state)},
                        {"job", run.job},
                        {"date", time::format_date(run.date)},
                        {"expected_start", json_time(run.start)},
                        {"expected_finish", json_time(run.finish)},
                        {"deadline", json_time(run.deadline)},
                        {"late", run.is_late ? Json(*run.is_late) : Json()},
                        {"waits_for", wait != nullptr ? Json(wait) : Json()},
                        {"waits_for_name", json_text(run.wait.name)},
                        {"critical_path", json_critical_path(forecast, index)},
                        {"cause", json_run_id(forecast, run.cause)},
                        {"rests_on", json_run_id(forecast, run.rests_on)},
                        {"note", json_text(run.note)}};
}

Json forecast_basis(const forecast::Forecast& forecast) {
  Json notes = Json::array();
  for (const std::string& note : notes_on(forecast)) {
    notes.push_back(std::string(absl::StripPrefix(note, "note: ")));
  }

  return Json::object_t{{"has_history", forecast.has_history},
                        {"slots", forecast.slots},
                        {"notes", std::move(notes)}};
}

Json deadline_counts(const operations::DeadlineCounts& counts) {
  return Json::object_t{{"will_miss", counts.will_miss},
                        {"missed", counts.missed},
                        {"in_doubt", counts.in_doubt},
                        {"on_time", counts.on_time}};
}

}  // namespace pwc::report
