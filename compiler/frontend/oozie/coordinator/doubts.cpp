#include "compiler/frontend/oozie/coordinator/doubts.h"

#include <algorithm>
#include <functional>

#include "compiler/frontend/oozie/submission/missing_jobs.h"

namespace pwc::frontend::oozie::coordinator {
namespace {

// Either recurrence has all the times of the other, whatever the stand-ins stand for.
bool are_in_step(const Dataset& one, const Dataset& other) {
  const time::Recurrence& times = *one.instances;
  const time::Instant origin = other.instances->origin;

  if (times.unit != other.instances->unit || times.count != other.instances->count ||
      one.zone_name.word() != other.zone_name.word()) {
    return false;
  }
  if (one.initial_instance.word() == other.initial_instance.word()) {
    return one.initial_instance.word().find(el::unknown_part) == std::string::npos;
  }
  return !one.is_origin_in_doubt && !other.is_origin_in_doubt &&
         times.at(times.index_at(origin)) == origin;
}

// Each action then moves on by one instance, whenever in the period it is.
bool follows_actions(const Event& event, const Timetable& timetable) {
  const auto* periodic = std::get_if<plan::Periodic>(&*timetable.schedule);
  const auto is_current = [](const Selection& selection) { return selection.newest.has_value(); };

  return event.dataset != nullptr && periodic != nullptr && event.searches.empty() &&
         periodic->recurrence.unit == event.dataset->instances->unit &&
         periodic->recurrence.count == event.dataset->instances->count &&
         std::ranges::all_of(event.selections, is_current);
}

// A cron fires at the same times wherever it starts.
std::function<bool(const Event&)> test_for_keeping(const Timetable& timetable,
                                                   const std::vector<Event>& outputs) {
  const bool has_times =
      timetable.schedule &&
      (!timetable.is_start_in_doubt || std::holds_alternative<time::Cron>(*timetable.schedule));
  const auto is_exact = [has_times](const Event& event) {
    return has_times && event.dataset != nullptr && !event.dataset->is_origin_in_doubt;
  };
  if (!timetable.schedule || std::ranges::any_of(outputs, is_exact)) {
    return is_exact;
  }

  const auto first = std::ranges::find_if(
      outputs, [&](const Event& output) { return follows_actions(output, timetable); });
  if (first == outputs.end()) {
    return is_exact;
  }
  return [&timetable, made = first->dataset](const Event& event) {
    return follows_actions(event, timetable) && are_in_step(*event.dataset, *made);
  };
}

}  // namespace

ir::MissingJobs leave_out_doubts(const Timetable& timetable, bool has_logic,
                                 std::vector<Event>& inputs, std::vector<Event>& outputs) {
  const std::function<bool(const Event&)> is_kept = test_for_keeping(timetable, outputs);
  const auto is_certain = [&](const Event& event) {
    return is_kept(event) && event.pattern.is_known && !timetable.is_in_doubt() &&
           !event.dataset->is_origin_in_doubt;
  };

  // Input logic counts on all of the inputs.
  const bool keeps_inputs = !has_logic || std::ranges::all_of(inputs, is_kept);
  ir::MissingJobs missing;

  for (const Event& input : inputs) {
    if (!keeps_inputs || !is_certain(input)) {
      missing.needs.insert(pattern_of_uri(input.uri_template));
    }

    // A need on the times of a stand-in must not be blamed for what it does not find.
    if (keeps_inputs && is_kept(input) && !is_certain(input)) {
      missing.products.insert(pattern_of_uri(input.uri_template));
    }
  }
  for (const Event& output : outputs) {
    if (!is_certain(output)) {
      missing.products.insert(pattern_of_uri(output.uri_template));
    }
  }

  std::erase_if(inputs, [&](const Event& input) { return !keeps_inputs || !is_kept(input); });
  std::erase_if(outputs, std::not_fn(is_kept));
  return missing;
}

}  // namespace pwc::frontend::oozie::coordinator
