#include "compiler/frontend/oozie/workflow/functions.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "compiler/frontend/oozie/el/deferred.h"
#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/frontend/oozie/workflow/lints.h"
#include "compiler/frontend/oozie/workflow/words.h"
#include "compiler/ir/without_holes.h"
#include "runtime/el/calls.h"

namespace pwc::frontend::oozie::workflow {
namespace {

struct FactFunction {
  std::string_view name;
  el::Value::Kind result;
  pwc::el::Function function;
};

constexpr auto fact_functions = std::to_array<FactFunction>({
    {"timestamp", el::Value::Kind::String, pwc::el::Function::Timestamp},
    {"wf:id", el::Value::Kind::String, pwc::el::Function::WorkflowId},
    {"wf:run", el::Value::Kind::Integer, pwc::el::Function::Reruns},
    {"wf:lastErrorNode", el::Value::Kind::String, pwc::el::Function::LastErrorNode},
    {"wf:errorCode", el::Value::Kind::String, pwc::el::Function::ErrorCode},
    {"wf:errorMessage", el::Value::Kind::String, pwc::el::Function::ErrorMessage},
    {"wf:transition", el::Value::Kind::String, pwc::el::Function::Transition},
    {"wf:actionExternalStatus", el::Value::Kind::String, pwc::el::Function::ExternalStatus},
    {"fs:exists", el::Value::Kind::Boolean, pwc::el::Function::Exists},
    {"fs:isDir", el::Value::Kind::Boolean, pwc::el::Function::IsFolder},
    {"fs:dirSize", el::Value::Kind::Integer, pwc::el::Function::FolderSize},
    {"fs:fileSize", el::Value::Kind::Integer, pwc::el::Function::FileSize},
    {"fs:blockSize", el::Value::Kind::Integer, pwc::el::Function::BlockSize},
    {"hcat:exists", el::Value::Kind::Boolean, pwc::el::Function::Exists},
});

el::Value write_map(const el::Call& call, ir::Program& program) {
  if (call.arguments[0].kind != el::Value::Kind::Map) {
    throw el::EvaluationError{
        fmt::format("`{}` takes a map, such as `wf:actionData` gives", call.name)};
  }

  const char* format = "configuration";
  if (call.name != "toConfigurationStr") {
    format = call.name == "toJsonStr" ? "json" : "properties";
  }
  return el::deferred(program, el::Value::Kind::String, pwc::el::Function::AllActionData,
                      {call.text(0), format});
}

el::Value value_of_setting(const Setting* setting) {
  if (setting == nullptr) {
    return el::Value::null();
  }
  return setting->is_known ? el::Value::of_string(setting->value)
                           : el::Value{.text = setting->value};
}

// A relative path was written from the caller's folder, and will be read from the workflow's own.
el::Value own_path(const Configuration& configuration) {
  el::Value path = value_of_setting(configuration.find(workflow_kind.path_property));

  if (is_relative_text(path.text)) {
    path.text =
        ir::without_holes(path.text).ends_with(".xml") ? cut_last(path.text, '/').second : ".";
  }
  return path;
}

void check_probe_settings(const el::Call& call, const ApplicationReader& reader) {
  const std::string_view prefix = "FsELFunctions.conf.fs.";
  const auto& settings = reader.configuration.settings();
  const auto first = settings.lower_bound(prefix);

  if (first != settings.end() && first->first.starts_with(prefix)) {
    reader.loader()
        .context.diagnostics
        .report(diagnostics::rules::not_honoured, call.location,
                fmt::format("`{}` does not get the properties `{}*`", call.name, prefix))
        .help("put them in the `core-site.xml` of the host that runs the job");
  }
}

// Hadoop takes a relative path to be in the user's home folder.
ir::Text inspected_path(ir::Text path, const Identity& identity, ApplicationReader& reader) {
  const Setting* user = reader.configuration.find("user.name");
  const bool has_cluster =
      identity.file_system != ir::Text() && identity.file_system != ir::Text("file://");

  if (has_cluster && user != nullptr && is_relative_text(path)) {
    path = "/user/" + user->value + "/" + path;
  }
  return on_file_system_of(identity.file_system, path, reader.program);
}

}  // namespace

bool asks_about_node(std::string_view function) {
  return function.starts_with("wf:action") || function.starts_with("wf:error") ||
         function == "wf:transition" || function == "hadoop:counters";
}

el::Value call_workflow_function(const el::Call& call, const Identity& identity,
                                 ApplicationReader& reader) {
  if (identity.graph != nullptr && asks_about_node(call.name) && call.text(0).is_constant()) {
    check_empty_result(call, *identity.graph, reader);
  }

  const auto* fact = std::ranges::find(fact_functions, call.name, &FactFunction::name);
  if (fact != fact_functions.end()) {
    std::vector<ir::Text> arguments;
    if (call.name.starts_with("fs:")) {
      check_probe_settings(call, reader);
      arguments = {inspected_path(call.text(0), identity, reader)};
    } else if (!call.arguments.empty()) {
      arguments = {call.text(0)};
    }
    return el::deferred(reader.program, fact->result, fact->function, arguments);
  }

  if (call.name == "wf:name") {
    return identity.name;
  }
  if (call.name == "wf:appPath") {
    return own_path(reader.configuration);
  }
  if (call.name == "wf:group") {
    const Setting* acl = reader.configuration.find("oozie.job.acl");
    return value_of_setting(acl != nullptr ? acl : reader.configuration.find("group.name"));
  }

  if (call.name == "wf:actionData") {
    return {.kind = el::Value::Kind::Map, .text = call.text(0)};
  }
  if (call.name == "wf:actionExternalId") {
    const ir::Text id = reader.program.texts().call(pwc::el::Function::WorkflowId, {});
    return el::Value::of_string(id + "@" + call.text(0));
  }
  if (call.name == "wf:actionTrackerUri") {
    return el::Value::of_string("");
  }
  if (call.name.starts_with("to")) {
    return write_map(call, reader.program);
  }
  throw el::Inexpressible{fmt::format("`{}`", call.name)};
}

}  // namespace pwc::frontend::oozie::workflow
