#include <algorithm>

#include <fmt/core.h>

#include "compiler/frontend/oozie/coordinator/lints.h"
#include "compiler/frontend/oozie/rules/rules.h"

namespace pwc::frontend::oozie::coordinator {
namespace {

// A range may have the same instance at both ends.
bool is_one_instance(const Selection& selection) {
  return selection.is_single || (!selection.entry.span && selection.size == ir::Number(1));
}

}  // namespace

void check_lone_instance(const EventInContext& use, ApplicationReader& reader) {
  const std::vector<Selection>& selections = use.event.selections;
  const std::optional<std::int64_t> resolution = resolution_of(use.event.pattern);

  if (selections.size() != 1 || !is_one_instance(selections.front()) ||
      selections.front().is_literal || !use.event.searches.empty() || use.reader_count > 1 ||
      use.writer_count > 0 || !resolution || !use.timetable.is_daily_or_slower()) {
    return;
  }

  const std::int64_t period = approximate_seconds(use.instances.count, use.instances.unit);
  const std::int64_t count = use.timetable.shortest_gap() / std::max(period, *resolution);
  if (count < 2) {
    return;
  }

  reader
      .report(diagnostics::rules::lone_instance, selections.front().location,
              fmt::format("this waits for one instance of `{}`, of about {} between two actions",
                          use.dataset.name, count))
      .note(use.dataset.frequency.evaluated.location, "the dataset has this frequency")
      .help("to wait for them all, use `<start-instance>` and `<end-instance>`");
}

}  // namespace pwc::frontend::oozie::coordinator
