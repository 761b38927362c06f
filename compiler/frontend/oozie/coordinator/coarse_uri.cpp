#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "compiler/frontend/oozie/coordinator/lints.h"
#include "compiler/frontend/oozie/rules/rules.h"

namespace pwc::frontend::oozie::coordinator {
namespace {

struct UriField {
  std::string_view name;

  // The field stays the same for at least this long.
  std::int64_t seconds;
};

constexpr auto uri_fields = std::to_array<UriField>({
    {"YEAR", 360 * time::seconds_per_day},
    {"MONTH", 28 * time::seconds_per_day},
    {"DAY", time::seconds_per_day},
    {"HOUR", time::seconds_per_hour},
    {"MINUTE", time::seconds_per_minute},
});

// A daily job may count in quarters of an hour to reach its one daily path.
bool takes_each_path_once(const EventInContext& use) {
  const std::vector<Selection>& selections = use.event.selections;

  return selections.size() == 1 && selections.front().is_single &&
         use.timetable.shortest_gap() >= resolution_of(use.event.pattern);
}

// A missing `$` is a finding of its own.
bool lacks_dollar(const Dataset& dataset, const UriField& field) {
  return dataset.uri_template.word().find(fmt::format("{{{}}}", field.name)) != std::string::npos;
}

}  // namespace

// A URI with no time in it is a fixed file, and one without its year is a ring: both are meant.
void check_coarse_uri(const EventInContext& use, ApplicationReader& reader) {
  const std::int64_t period = approximate_seconds(use.instances.count, use.instances.unit);
  const auto is_read = [&](const UriField& field) {
    return use.event.pattern.fields.contains(field.name);
  };

  for (const auto* field = std::ranges::find_if(uri_fields, is_read); field != uri_fields.end();
       ++field) {
    if (!is_read(*field) && field->seconds < resolution_of(use.event.pattern) &&
        takes_each_path_once(use)) {
      return;
    }
    if (!is_read(*field) && lacks_dollar(use.dataset, *field)) {
      return;
    }
    if (!is_read(*field)) {
      reader
          .report(
              diagnostics::rules::coarse_uri, use.dataset.uri_template.location,
              fmt::format("the URI of `{}` has no `${{{}}}`, so different instances share a path",
                          use.dataset.name, field->name))
          .note(use.dataset.frequency.evaluated.location, "its frequency is finer than the URI")
          .note("the first of those instances satisfies all who wait for the others")
          .help(fmt::format("put `${{{}}}` in the URI, or make the dataset less frequent",
                            field->name));
      return;
    }
    if (field->seconds <= period) {
      return;
    }
  }
}

std::optional<std::int64_t> resolution_of(const UriPattern& pattern) {
  std::optional<std::int64_t> seconds;
  for (const UriField& field : uri_fields) {
    seconds = pattern.fields.contains(field.name) ? field.seconds : seconds;
  }
  return seconds;
}

bool names_each_instance(const Event& event) {
  const std::optional<time::Recurrence>& instances = event.dataset->instances;
  const std::int64_t period =
      instances ? approximate_seconds(instances->count, instances->unit) : 0;

  for (const UriField& field : uri_fields) {
    if (!event.pattern.fields.contains(field.name)) {
      return false;
    }
    if (field.seconds <= period) {
      break;
    }
  }
  return true;
}

}  // namespace pwc::frontend::oozie::coordinator
