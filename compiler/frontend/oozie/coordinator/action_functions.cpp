#include "compiler/frontend/oozie/coordinator/action_functions.h"

#include <algorithm>

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "compiler/frontend/oozie/coordinator/time_functions.h"
#include "runtime/el/calls.h"
#include "runtime/support/near_match.h"

namespace pwc::frontend::oozie::coordinator {
namespace {

const Event& find_event(const std::string& name, bool is_input, const ActionFunctions& action) {
  const std::vector<Event>& events = is_input ? action.inputs : action.outputs;
  if (const auto found = std::ranges::find(events, name, &Event::name); found != events.end()) {
    return *found;
  }

  el::EvaluationError error{
      fmt::format("there is no `<{}>` named `{}`", is_input ? "data-in" : "data-out", name), name};

  action.reader.budget().spend(cost::operation * events.size());
  std::vector<std::string> names;
  names.reserve(events.size());
  for (const Event& event : events) {
    names.push_back(event.name);
  }

  if (std::ranges::count(is_input ? action.outputs : action.inputs, name, &Event::name) > 0) {
    error.help = fmt::format("`{}` is an {}", name, is_input ? "output" : "input");
  } else {
    error.misspelt = name;
    error.meant = support::near_match(name, names);
  }
  throw el::EvaluationError(error);
}

// Part 1 is the database, and part 2 the table.
std::string table_part(const Event& event, std::size_t index) {
  const std::string& uri = event.dataset->uri_template.word();
  const std::vector<std::string> parts =
      absl::StrSplit(uri.substr(uri.rfind(":/") + 1), '/', absl::SkipEmpty());

  if (index >= parts.size() || parts[index].find("${") != std::string::npos) {
    throw el::Inexpressible{"a database or table whose name changes from instance to instance"};
  }
  return parts[index];
}

void require_partition_key(const Event& event, const std::string& key) {
  const std::string& uri = event.dataset->uri_template.word();

  if (uri.find("/" + key + "=") == std::string::npos &&
      uri.find(";" + key + "=") == std::string::npos) {
    throw el::EvaluationError{
        fmt::format("`{}` has no partition key `{}`", event.dataset->name, key), key};
  }
}

ir::Text call_hcatalog_function(const el::Call& call, const Event& event, ir::Program& program) {
  if (!event.dataset->is_hcatalog()) {
    throw el::EvaluationError{fmt::format("`{}` needs an `hcat://` dataset, which `{}` is not",
                                          call.name, event.dataset->name)};
  }
  if (call.name.starts_with("coord:database") || call.name.starts_with("coord:table")) {
    return table_part(event, call.name.starts_with("coord:table") ? 2 : 1);
  }

  ir::Texts& texts = program.texts();
  const ir::Text uris = event.joined_uris(program);

  if (call.name == "coord:dataOutPartitions") {
    return texts.call(pwc::el::Function::PartitionList, {uris});
  }
  if (call.name == "coord:dataInPartitionFilter") {
    return texts.call(pwc::el::Function::PartitionFilter, {uris, call.word(1)});
  }

  if (call.name == "coord:dataInPartitions") {
    const bool is_one = event.selections.size() + event.searches.size() == 1 &&
                        std::ranges::all_of(event.selections, &Selection::is_single);
    if (call.word(1) != "hive-export" || !is_one) {
      throw el::EvaluationError{
          "`coord:dataInPartitions` takes an input of one instance, and 'hive-export'"};
    }
    return texts.call(pwc::el::Function::PartitionExport, {uris});
  }

  // The one value of an output is also its least.
  require_partition_key(event, call.word(1));
  const bool is_maximum = call.name == "coord:dataInPartitionMax";
  return texts.call(
      is_maximum ? pwc::el::Function::PartitionMaximum : pwc::el::Function::PartitionMinimum,
      {uris, call.word(1)});
}

}  // namespace

el::Value ActionFunctions::operator()(const el::Call& call) const {
  ir::Program& program = reader.program;

  if (call.name == "coord:nominalTime") {
    return time_value(program, program.algebra().run_time(), processing_zone);
  }
  if (call.name == "coord:actualTime") {
    ir::Algebra& algebra = program.algebra();
    const ir::Number minutes = algebra.divide(algebra.actual_time(), time::seconds_per_minute);
    return time_value(program, algebra.multiply(minutes, time::seconds_per_minute),
                      processing_zone);
  }
  if (call.name == "coord:name") {
    return name;
  }
  if (call.name == "coord:actionId") {
    return el::Value::of_string(id);
  }
  if (std::optional<el::Value> value = call_time_function(call, processing_zone, reader)) {
    return std::move(*value);
  }

  const std::string& event_name = call.word(0);
  reader.budget().spend(cost::of_search(inputs.size() + outputs.size()));

  if (call.name == "coord:dataIn" && logic.names.contains(event_name) &&
      std::ranges::count(inputs, event_name, &Event::name) == 0) {
    return el::Value::of_string(program.texts().call(pwc::el::Function::FoundUris, {event_name}));
  }

  const Event& event =
      find_event(event_name, call.name.find("Out") == std::string_view::npos, *this);
  if (event.dataset == nullptr || !event.pattern.is_known) {
    return {};
  }

  const bool wants_uris = call.name == "coord:dataIn" || call.name == "coord:dataOut";
  return el::Value::of_string(wants_uris ? event.joined_uris(program)
                                         : call_hcatalog_function(call, event, program));
}

}  // namespace pwc::frontend::oozie::coordinator
