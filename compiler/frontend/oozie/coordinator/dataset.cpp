#include "compiler/frontend/oozie/coordinator/dataset.h"

#include <algorithm>
#include <utility>

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "compiler/frontend/oozie/coordinator/date_format.h"
#include "compiler/frontend/oozie/coordinator/time_functions.h"
#include "compiler/frontend/oozie/coordinator/zones.h"
#include "compiler/frontend/oozie/rules/rules.h"

namespace pwc::frontend::oozie::coordinator {
namespace {

// The stand-in is 2000-01-01, before any job's first action.
constexpr time::Instant stand_in_origin = 10'957 * time::seconds_per_day;

// The second evaluation leaves the placeholders of properties as they are.
std::string with_properties_escaped(std::string text) {
  for (Placeholder next = find_placeholder(text); next.is_found();) {
    const bool is_property = !next.is_expression() && !is_time_field(next.name);
    text.insert(next.begin, is_property ? "\\" : "");
    next = find_placeholder(text, next.end);
  }
  return text;
}

// An included file is not checked against the schema. In a coordinator, the schema's finding has
// the same words, and so stands for this one.
bool has_all_parts(const xml::Element& element, ApplicationReader& reader) {
  for (const std::string_view name : {"name", "frequency", "initial-instance", "timezone"}) {
    if (!element.has_attribute(name)) {
      reader.report(diagnostics::rules::schema, element.location,
                    fmt::format("`<dataset>` lacks the attribute `{}`", name));
      return false;
    }
  }

  if (element["uri-template"].text.value.empty()) {
    reader.report(diagnostics::rules::schema, element.location,
                  element.find("uri-template") == nullptr ? "`<dataset>` lacks `<uri-template>`"
                                                          : "`<dataset>` lacks a `<uri-template>`");
    return false;
  }
  return true;
}

std::optional<time::Instant> read_origin(const EvaluatedText& initial,
                                         const ProcessingZone& processing_zone,
                                         ApplicationReader& reader) {
  const std::optional<time::Instant> origin = read_time(initial, processing_zone, reader);

  if (origin && *origin < 0) {
    reader.report(diagnostics::rules::invalid_value, initial,
                  fmt::format("the initial-instance {} is before 1970", initial.word()));
    return std::nullopt;
  }
  return origin;
}

// The form is `hcat://server/database/table`, and then perhaps `/key=value;key=value`.
bool is_hcatalog_uri(const std::string& uri) {
  const std::vector<std::string> parts =
      absl::StrSplit(uri.substr(uri.rfind(":/") + 1), '/', absl::SkipEmpty());
  if (parts.size() != 4) {
    return parts.size() == 3;
  }

  const std::vector<std::string> pairs = absl::StrSplit(parts.back(), ';', absl::SkipEmpty());
  return std::ranges::all_of(pairs, [](const std::string& pair) {
    return std::ranges::count(pair, '=') == 1 && !pair.ends_with('=');
  });
}

}  // namespace

Dataset read_dataset(const xml::Element& element, const ProcessingZone& processing_zone,
                     ApplicationReader& reader) {
  reader.budget().spend(cost::dataset);

  Dataset dataset{element.attribute("name").value, element.location};
  if (!has_all_parts(element, reader)) {
    return dataset;
  }

  dataset.frequency = read_period(element.attribute("frequency"), el::Phase::Frequency, reader);
  dataset.initial_instance = reader.evaluate_fully(
      element.attribute("initial-instance"), el::Phase::InitialInstance, [&](const el::Call& call) {
        return call_time_function(call, processing_zone, reader).value_or(el::Value());
      });
  dataset.zone_name = reader.evaluate_fully(element.attribute("timezone"), el::Phase::Setting);
  dataset.uri_template = reader.evaluate(element["uri-template"].text, el::Phase::Setting);
  reader.require_value(dataset.uri_template);

  const xml::Element* flag = element.find("done-flag");
  const EvaluatedText done_flag =
      flag == nullptr ? EvaluatedText{el::Value::of_string("_SUCCESS"), element.location}
                      : reader.evaluate(flag->text, el::Phase::Setting);

  // A partition is complete as soon as it is registered.
  dataset.done_flag = dataset.is_hcatalog() ? "" : done_flag.word();
  dataset.done_flag_location = done_flag.location;

  const std::optional<time::Instant> origin =
      read_origin(dataset.initial_instance, processing_zone, reader);
  const std::optional<time::Zone> zone = read_zone(dataset.zone_name, reader);
  dataset.zone = zone.value_or(time::Zone());
  dataset.instances =
      dataset.frequency.from(origin.value_or(stand_in_origin), dataset.zone, reader);
  dataset.is_origin_in_doubt = !origin || !zone;

  if (!done_flag.is_known()) {
    dataset.instances.reset();
  }
  return dataset;
}

std::optional<UriPattern> read_uri_pattern(const Dataset& dataset,
                                           const ProcessingZone& processing_zone,
                                           ApplicationReader& reader) {
  if (dataset.pattern) {
    return dataset.pattern;
  }

  EvaluatedText first = dataset.uri_template;
  reader.require_substituted(first, true);
  if (!first.is_known() &&
      (first.word().empty() || first.word().find(el::unknown_part) != std::string::npos)) {
    return std::nullopt;
  }

  // The second evaluation knows the time fields, and nothing else.
  ir::Program& program = reader.program;
  Configuration fields;
  for (const auto& [name, pattern] : time_fields) {
    if (first.word().find(name) != std::string::npos) {
      fields.set(std::string(name),
                 {format_time(program, program.algebra().item(), pattern, processing_zone)});
    }
  }

  ApplicationReader second_reader(reader.submission, fields);
  const EvaluatedText second = second_reader.evaluate(
      {with_properties_escaped(first.word()), first.origin()}, el::Phase::Name);
  for (const MissingVariable& variable : second_reader.missing) {
    reader
        .report(diagnostics::rules::invalid_expression, first,
                fmt::format("`{}` has no value when the URI template is evaluated a second time",
                            variable.name))
        .note("only YEAR, MONTH, DAY, HOUR and MINUTE have one then");
  }
  if (!second.is_known()) {
    reader.has_failed = true;
    return std::nullopt;
  }

  if (first.is_known() && dataset.is_hcatalog() &&
      !is_hcatalog_uri(program.texts().render(second.value.text, {}))) {
    reader.report(diagnostics::rules::invalid_value, first,
                  "an HCatalog URI is `hcat://server/database/table/key=value;key=value`");
    return std::nullopt;
  }

  UriPattern pattern{second.value.text,
                     {second_reader.names_read.begin(), second_reader.names_read.end()},
                     first.is_known()};

  // What a template lacks has to be put to each job that uses it.
  if (pattern.is_known) {
    dataset.pattern = pattern;
  }
  return pattern;
}

}  // namespace pwc::frontend::oozie::coordinator
