#include "compiler/backend/oozie/readme.h"

#include <algorithm>
#include <array>

#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "compiler/backend/oozie/bundle.h"
#include "runtime/support/shell_words.h"

namespace pwc::backend::oozie {
namespace {

// A server has these limits unless it is set up otherwise.
constexpr std::int64_t default_max_retries = 3;
constexpr std::size_t default_max_workflow_size = 100'000;

// The sources may be warned of these faults, but the output has put them right.
constexpr auto mended_lints = std::to_array<std::string_view>(
    {"off-schema", "mixed-offsets", "mixed-units", "timezone-abbreviation"});

std::string in_code(const std::set<std::string>& names) {
  return "`" + on_one_line(absl::StrJoin(names, "`, `")) + "`";
}

std::string deploy_section(const Context& context, const Deployment& deployment) {
  std::string text = fmt::format(
      "## Deploy\n\n"
      "Check the addresses in the properties, copy this folder to `pwcRoot`, and submit:\n\n"
      "```sh\nhdfs dfs -mkdir -p {0}\nhdfs dfs -put -f ./* {0}\n",
      support::in_quotes(deployed_root(context)));

  for (const std::string& path : deployment.submissions) {
    text += fmt::format("oozie job -config {} -run\n", path);
  }
  return text +
         "```\n\nA build overwrites edits here, so give lasting values to `pwc build`, as in\n"
         "`-D pwcNameNode=hdfs://nn:8020`.\n";
}

std::string first_date_section(const plan::Plan& plan, time::DateRange dates) {
  return fmt::format(
      "\n## The first date\n\n"
      "**Oozie runs the PBC jobs for every date from {} on**, and catches up at once. The last\n"
      "date is {}, in {}. What a job needs from before {} counts as there.\n\n"
      "Before the first deployment, set that date as `first` under `[dates]` in the sources'\n"
      "`pwc.toml`. For a later one, keep it, and build with `-D pwcStart=DATE`.\n\n"
      "`oozie job -info ID@N` names the flag that an action waits for. To go on without that run,\n"
      "make the flag with `hdfs dfs -mkdir -p` and `-touchz`. For a job that was renamed, move "
      "its\n"
      "folder under each of its products in `pwcFlags` to the new name.\n",
      time::format_date(dates.first), time::format_date(dates.last), plan.zone.name(),
      time::format_date(plan.dates.first));
}

constexpr std::string_view awaited_section =
    "\n## Awaited products\n\n"
    "To provide one, make the flag `outside/PRODUCT/_SUCCESS` in `pwcFlags`, with\n"
    "`hdfs dfs -mkdir -p` and `-touchz`.\n";

std::vector<std::string> requirements_of(const Deployment& deployment) {
  std::vector<std::string> lines;

  std::set<std::string> zones;
  for (const BundleEntry& entry : deployment.entries) {
    zones.insert(absl::StrReplaceAll(zone_name(entry.clock.zone()), {{":", ""}}));
  }
  if (!zones.empty()) {
    lines.push_back(
        fmt::format("`oozie.processing.timezone` must be {}{}.", in_code(zones),
                    zones.size() > 1 ? ", each bundle on the server of its times" : ""));
    lines.emplace_back(
        "An action waits no longer than `oozie.service.coord.default.max.timeout`, 60 days unless "
        "set.");
  }

  if (deployment.max_retries > 0) {
    lines.emplace_back(
        "For retries, add `1`, the code of a failed shell action, to\n"
        "  `oozie.service.LiteWorkflowStoreService.user.retry.error.code.ext`.");
  }
  if (deployment.max_retries > default_max_retries) {
    lines.push_back(
        fmt::format("`oozie.service.LiteWorkflowStoreService.user.retry.max` must be {} or more.",
                    deployment.max_retries));
  }
  if (deployment.max_workflow_size > default_max_workflow_size) {
    lines.push_back(fmt::format(
        "`oozie.service.WorkflowAppService.WorkflowDefinitionMaxLength` must be {} or more.",
        deployment.max_workflow_size));
  }
  if (deployment.has_slas) {
    lines.emplace_back(
        "For SLAs, `oozie.services.ext` needs `EventHandlerService` and `SLAService`, and\n"
        "  `oozie.service.EventHandlerService.event.listeners` needs `SLAJobEventListener` and\n"
        "  `SLAEmailEventListener`.");
  }
  if (deployment.sends_mail || deployment.has_slas) {
    lines.emplace_back("For mail, set `oozie.email.smtp.host` and `oozie.email.from.address`.");
  }

  if (!deployment.variables.empty()) {
    lines.push_back("For Slack, shell actions need in their environment: " +
                    in_code(deployment.variables) + ".");
  }
  if (!deployment.secrets.empty()) {
    lines.push_back("Secrets are left out. Give these with `oozie job -DNAME=VALUE`: " +
                    in_code(deployment.secrets) + ".");
  }
  for (const std::string& path : deployment.absent_files) {
    lines.push_back("Add " + in_code({path}) +
                    ", which the sources lack or hold with a secret in it.");
  }
  return lines;
}

std::string settings_file(const Context& context, const Deployment& deployment) {
  std::string text = fmt::format(
      "# Generated by pwc, for `pwc check` and `pwc expand` on this folder. "
      "Oozie does not read it.\n\nzone = \"{}\"\n",
      context.settings.zone.name());

  std::string levels;
  for (const std::string& rule : deployment.lints) {
    if (std::ranges::count(mended_lints, rule) == 0) {
      levels += rule + " = \"off\"\n";
    }
  }

  if (!levels.empty()) {
    text += "\n# What these find is what the sources say, and is reported there.\n[lint]\n";
  }
  return text + levels;
}

}  // namespace

void add_readme(const Context& context, Deployment& deployment) {
  std::string text = fmt::format(
      "# {} for Oozie\n\n"
      "Generated by `pwc build --target oozie`. Each file names its source in its first lines.\n\n",
      on_one_line(context.name));

  text += deploy_section(context, deployment);
  if (deployment.has_batch_jobs) {
    text += first_date_section(context.program.plan(), deployment.batch_dates);
    text += context.program.plan().awaited_products.empty() ? "" : awaited_section;
  }

  if (const std::vector<std::string> lines = requirements_of(deployment); !lines.empty()) {
    text += "\n## What it needs\n\n- " + absl::StrJoin(lines, "\n- ") + "\n";
  }

  deployment.files.push_back({"README.md", std::move(text)});
  deployment.files.push_back({"pwc.toml", settings_file(context, deployment)});
}

}  // namespace pwc::backend::oozie
