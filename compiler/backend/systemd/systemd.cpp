#include "compiler/backend/systemd/systemd.h"

#include <algorithm>

#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "compiler/backend/common/identifiers.h"
#include "compiler/backend/systemd/services.h"
#include "compiler/backend/systemd/units.h"
#include "embedded/systemd_readme.h"

namespace pwc::backend::systemd {
namespace {

// The identifier has no `-`, so that `pwc-a-*` and the drop-ins of `pwc-a-` cannot reach a project
// `a-b`.
std::string project_identifier(std::string name) {
  std::ranges::replace(name, '-', '_');
  return make_identifier(name, {.punctuation = ""});
}

// The list is in the form that `pwc-run tick --only` reads.
std::string job_list(const Context& context, const Service& service) {
  const plan::Plan& plan = context.program.plan();
  std::string list;

  for (const plan::JobId job : service.jobs) {
    const std::string& name = plan.expressions.strings[plan.jobs[job].name];
    list += fmt::format("{}\t{}\n", absl::Utf8SafeCEscape(name), context.source_line(job));
  }
  return list;
}

std::string readme(const std::string& project, const std::vector<Service>& services) {
  std::string rows;
  for (const Service& service : services) {
    const std::size_t more = service.calendar.size() - 1;
    rows += fmt::format("| `{}` | `{}`{} | {} |\n", unit_name(project, service),
                        service.calendar.front().text(),
                        more == 0 ? "" : fmt::format(" and {} more", more), service.jobs.size());
  }
  return absl::StrReplaceAll(std::string(embedded::systemd_readme),
                             {{"@PROJECT@", project}, {"@SERVICES@\n", rows}});
}

}  // namespace

GeneratedFiles generate(const Context& context) {
  const std::string project = project_identifier(context.name);
  const std::vector<Service> services = divide_into_services(context);

  GeneratedFiles files{{"README.md", readme(project, services)},
                       {project + ".plan", context.encode_plan(context.program.plan())},
                       {target_name(project), target_unit(project, services)}};

  for (const Service& service : services) {
    const std::string unit = unit_name(project, service);
    files.push_back({unit + ".timer", timer_unit(context, project, service)});
    files.push_back({unit + ".service", service_unit(context, project, service)});
    files.push_back({unit + ".jobs", job_list(context, service)});
  }
  return files;
}

}  // namespace pwc::backend::systemd
