#include <algorithm>

#include "compiler/cli/commands.h"
#include "compiler/cli/output.h"
#include "compiler/cli/run_formats.h"
#include "compiler/cli/selection.h"

namespace pwc::cli {

Exit expand(const Options& options) {
  const plan::DateRange dates = parse_dates_argument(options.dates);
  const std::optional<plan::Plan> plan = load_plan(options.sources);
  if (!plan) {
    return Exit::BadInput;
  }
  require_compiled(*plan, dates);

  // A few days at a time, so that memory does not grow with the range.
  constexpr plan::Day days_at_once = 16;
  const auto format = options.format == "jsonl" ? run_to_json : run_to_text;
  bool has_runs = false;

  for (plan::Day first = dates.first; first <= dates.last; first += days_at_once) {
    const plan::Day last = std::min(dates.last, first + days_at_once - 1);
    for (const plan::Run& run : plan::runs_on(*plan, {first, last})) {
      write_data(format(RunView(*plan, run)));
      has_runs = true;
    }
  }

  if (!has_runs && dates.size() > 0) {
    write_message("no runs on " + options.dates + "\n");
  }
  return Exit::Fine;
}

}  // namespace pwc::cli
