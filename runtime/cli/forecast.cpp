#include "runtime/operations/forecast.h"

#include "runtime/cli/commands.h"
#include "runtime/cli/forecast_text.h"
#include "runtime/cli/output.h"
#include "runtime/report/forecast_rows.h"
#include "runtime/report/forecast_wording.h"

namespace pwc::run_cli {

Exit forecast(const Options& options) {
  const operations::ForecastResult result = operations::forecast_runs(
      options.context,
      {options.dates, options.filter, options.now, options.forecast_slots, options.settings.slots});

  if (!options.is_jsonl()) {
    print_data(format_forecast(result));
  } else {
    for (std::size_t index = 0; index < result.forecast.runs.size(); ++index) {
      if (result.forecast.runs[index].is_asked_for) {
        print_row(report::forecast_row(result.forecast, index));
      }
    }
    if (!result.forecast.has_history) {
      print_message("nothing is known of when runs will finish: no job has been timed yet");
    }
  }

  for (const std::string& note : report::notes_on(result.forecast)) {
    print_message(note);
  }
  return Exit::Fine;
}

}  // namespace pwc::run_cli
