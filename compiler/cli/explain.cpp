#include <algorithm>

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "compiler/cli/commands.h"
#include "compiler/cli/output.h"
#include "compiler/driver/catalogue.h"
#include "embedded/rules_page.h"

namespace pwc::cli {
namespace {

// An error that no setting or comment can turn off is a refusal.
std::string_view default_level(const diagnostics::Rule& rule) {
  return rule.kind == diagnostics::Kind::Refusal ? "refusal" : diagnostics::name_of(rule.severity);
}

std::string list_of_rules() {
  std::size_t width = 0;
  for (const diagnostics::Rule* rule : driver::catalogue()) {
    width = std::max(width, rule->name.size());
  }

  std::string list;
  for (const diagnostics::Rule* rule : driver::catalogue()) {
    list +=
        fmt::format("{:<{}}  {:<7}  {}\n", rule->name, width, default_level(*rule), rule->summary);
  }
  return list;
}

// The rule's section is taken from the manual, with its code indented in place of fenced.
std::string manual_section(const diagnostics::Rule& rule) {
  const std::string heading = fmt::format("## {}", rule.name);
  const std::vector<std::string> lines = absl::StrSplit(std::string(embedded::rules_page), '\n');

  std::string section;
  bool is_wanted = false;
  bool is_code = false;

  for (const std::string& line : lines) {
    if (line.starts_with("```")) {
      is_code = !is_code;
    } else if (!is_code && line.starts_with("## ")) {
      is_wanted = line == heading;
    } else if (is_wanted) {
      section += fmt::format("{}{}\n", is_code && !line.empty() ? "    " : "", line);
    }
  }
  return section.substr(0, section.find_last_not_of('\n') + 1);
}

}  // namespace

Exit explain(const Options& options) {
  if (options.rule.empty()) {
    write_data(list_of_rules());
    return Exit::Fine;
  }

  const diagnostics::Rule* rule = diagnostics::find_rule(driver::catalogue(), options.rule);
  if (rule == nullptr) {
    diagnostics::Diagnostic unknown;
    diagnostics::suggest_rule(driver::catalogue(), options.rule, unknown);
    throw Failure(fmt::format("there is no rule `{}`\nhelp: {}", options.rule,
                              unknown.notes.front().message));
  }

  write_data(fmt::format("{}\n{}\n", rule->name, manual_section(*rule)));
  return Exit::Fine;
}

}  // namespace pwc::cli
