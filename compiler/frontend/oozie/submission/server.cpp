#include "compiler/frontend/oozie/submission/server.h"

#include <algorithm>

#include <fmt/core.h>

#include "compiler/frontend/oozie/rules/rules.h"
#include "runtime/plan/patterns.h"

namespace pwc::frontend::oozie {
namespace {

void report_addition(std::string_view noun, const std::string& key, const std::string& name,
                     source::Location use, diagnostics::Diagnostics& out) {
  out.report(diagnostics::rules::custom_server, use,
             fmt::format("a stock Oozie server has no {} `{}`", noun, name))
      .help(fmt::format("if yours adds it, put `{} = [\"{}\"]` under `[server]` in pwc.toml", key,
                        name))
      .setting({"server", key, std::vector{name}});
}

}  // namespace

bool is_listed(std::string_view name, const std::vector<std::string>& patterns) {
  return std::ranges::any_of(
      patterns, [&](const std::string& pattern) { return plan::matches_pattern(pattern, name); });
}

bool check_server_function(const std::string& name, source::Location call, const Context& context) {
  const bool is_declared = is_listed(name, context.settings.server.functions);
  if (!is_declared) {
    report_addition("function", "functions", name, call, context.diagnostics);
  }
  return is_declared;
}

void check_server_action(const std::string& type, source::Location action, const Context& context) {
  if (!is_listed(type, context.settings.server.action_types)) {
    report_addition("action type", "action_types", type, action, context.diagnostics);
  }
}

}  // namespace pwc::frontend::oozie
