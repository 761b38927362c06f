#include "compiler/backend/airflow/dag_file.h"

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "compiler/backend/airflow/expressions.h"

namespace pwc::backend::airflow {
namespace {

constexpr std::string_view dag_file_form = R"(# Written by pwc. Edit the sources, and build again.

import os
import sys
{datetime}
{airflow}
# This folder may be anywhere below Airflow's folder of DAGs.
sys.path.append(os.path.dirname(__file__))

{support}
{constants}
with {dag}:
{tasks})";

std::string dictionary_of(const std::vector<plan::NamedCommand>& commands) {
  Codes entries;
  for (const plan::NamedCommand& command : commands) {
    entries.push_back(string_literal(command.name) + ": " +
                      list_of(string_literals(command.words)));
  }
  return bracketed("{", entries, "}");
}

std::string alerts_code(DagFile& file, const plan::AlertSettings& alerts) {
  Codes words;
  for (const plan::TextId word : alerts.command) {
    words.push_back(text_code(file, word));
  }

  Codes arguments;
  if (!words.empty()) {
    arguments.push_back("command=" + of_run(list_of(words)));
  }
  if (!alerts.mail.empty()) {
    arguments.push_back("mail=" + list_of(string_literals(alerts.mail)));
  }
  if (alerts.webhook) {
    arguments.push_back("webhook=" + of_run(text_code(file, *alerts.webhook)));
  }
  return file.call("Alerts", arguments);
}

}  // namespace

DagFile::DagFile(const Context& context, Layout& layout, DagId dag)
    : context_(context), layout_(layout), dag_(dag) {
  const std::string value = project();
  constants_ += "PROJECT = " + value + "\n";
}

diagnostics::Diagnostic& DagFile::cannot_express(std::string_view what) const {
  return context_.cannot_express(context_.program.origin(job_).job, what);
}

std::string DagFile::use(const std::string& name, const std::string& module) {
  imports_[module].insert(name);
  return name;
}

std::string DagFile::call(const std::string& name, const Codes& arguments) {
  return call_of(use(name), arguments);
}

std::string DagFile::constant(const std::string& kind, const std::string& value) {
  std::string& name = constant_names_[value];
  if (name.empty()) {
    name = fmt::format("{}_{}", kind, ++constant_counts_[kind]);
    constants_ += fmt::format("{} = {}\n", name, value);
  }
  return name;
}

std::string DagFile::zone(const time::Zone& zone) {
  const std::int64_t offset = zone.fixed_offset().value_or(0);
  return constant(
      "ZONE", call("Zone", {offset != 0 ? std::to_string(offset) : string_literal(zone.name())}));
}

std::string DagFile::days(const time::DaySet* days) {
  return constant("DAYS", call("Days", layout_.calendars.arguments(days)));
}

std::string DagFile::duration(std::int64_t seconds) {
  return fmt::format("{}(seconds={})", use("timedelta", "datetime"), seconds);
}

std::string DagFile::project() {
  const plan::Plan& settings = plan();
  Codes arguments{zone(settings.zone), "name=" + string_literal(layout_.name),
                  "compiled_from=" + string_literal(time::format_date(settings.dates.first))};

  Codes mounts;
  for (const plan::Mount& mount : settings.mounts) {
    mounts.push_back(string_literal(mount.prefix) + ": " + string_literal(mount.folder));
  }

  if (!mounts.empty()) {
    arguments.push_back("mounts=" + bracketed("{", mounts, "}"));
  }
  if (!settings.programs.empty()) {
    arguments.push_back("programs=" + dictionary_of(settings.programs));
  }
  if (!settings.probes.empty()) {
    arguments.push_back("probes=" + dictionary_of(settings.probes));
  }
  if (!settings.external_products.empty()) {
    arguments.push_back("external_products=" +
                        list_of(string_literals(settings.external_products)));
  }
  if (!settings.awaited_products.empty()) {
    arguments.push_back("awaited_products=" + list_of(string_literals(settings.awaited_products)));
  }
  if (!settings.alerts.is_empty()) {
    arguments.push_back("alerts=" + alerts_code(*this, settings.alerts));
  }
  return call("Project", arguments);
}

std::string DagFile::finish(const Codes& arguments, const std::string& tasks) {
  Codes all{string_literal(dag().id), "catchup=True", "tags=[\"pwc\"]"};
  append_all(all, arguments);
  const std::string dag_call = call_of(use("DAG", "airflow.sdk"), all);

  std::map<std::string, std::string> lines_by_package;
  for (const auto& [module, names] : imports_) {
    std::string listed = bracketed("(", Codes(names.begin(), names.end()), ")");
    if (listed.find('\n') == std::string::npos) {
      listed = absl::StrJoin(names, ", ");
    }
    lines_by_package[module.substr(0, module.find('.'))] +=
        fmt::format("from {} import {}\n", module, listed);
  }

  return fmt::format(dag_file_form, fmt::arg("datetime", lines_by_package["datetime"]),
                     fmt::arg("airflow", lines_by_package["airflow"]),
                     fmt::arg("support", lines_by_package["pwc_airflow"]),
                     fmt::arg("constants", constants_), fmt::arg("dag", dag_call),
                     fmt::arg("tasks", indented(tasks)));
}

}  // namespace pwc::backend::airflow
