#include "compiler/frontend/oozie/workflow/credentials.h"

#include <algorithm>
#include <array>
#include <string>

#include <absl/strings/match.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/frontend/oozie/workflow/action.h"
#include "compiler/ir/without_holes.h"
#include "runtime/support/text.h"

namespace pwc::frontend::oozie::workflow {
namespace {

// Clients get tokens for these by themselves.
constexpr auto known_credential_types = std::to_array<std::string_view>(
    {"filesystem", "hbase", "hcat", "hdfs", "hive2", "jhs", "yarn"});

bool skips_credentials(const Action& action, const ActionConfiguration& configuration) {
  constexpr std::string_view name = "oozie.credentials.skip";
  if (configuration.find(name) != nullptr) {
    return configuration.is_true(name);
  }

  const Setting* setting = action.application.configuration.find(name);
  return setting != nullptr && absl::EqualsIgnoreCase(ir::without_holes(setting->value), "true");
}

void check_credential_names(const Action& action, const EvaluatedText& list) {
  for (const absl::string_view name : absl::StrSplit(list.word(), ',', absl::SkipWhitespace())) {
    const std::string_view wanted = support::trimmed({name.data(), name.size()});

    if (std::ranges::none_of(action.step.credentials, [&](const xml::Element* credential) {
          return is_named(*credential, wanted);
        })) {
      action.report(diagnostics::rules::not_honoured, list.location,
                    fmt::format("the workflow has no credential `{}`", wanted));
    }
  }
}

void check_credential_type(const Action& action, const xml::Element& credential) {
  const xml::Text& type = credential.attribute("type");
  const std::string& work = action.step.work->name;

  if (std::ranges::find(known_credential_types, type.value) == known_credential_types.end()) {
    action
        .report(diagnostics::rules::not_honoured, type.location,
                fmt::format("pwc-run gets no token for a credential of type `{}`", type.value))
        .note("the action gets the credential's properties, and has to log in by itself");
  } else if (type.value == "hive2" && (work == "shell" || work == "java")) {
    action
        .report(diagnostics::rules::not_honoured,
                action.step.node->element->attribute("cred").location,
                fmt::format("a `{}` action gets no delegation token for HiveServer2", work))
        .help("let the program connect with `;principal=` in its JDBC URL");
  }
}

void add_metastore_login(ActionConfiguration& configuration) {
  const auto pass_on = [&](std::string_view from, const char* to) {
    if (const Property* property = configuration.find(from)) {
      configuration.set_default({to, property->value, property->location});
    }
  };

  pass_on("hcat.metastore.uri", "hive.metastore.uris");
  pass_on("hcat.metastore.principal", "hive.metastore.kerberos.principal");
  configuration.set_default({"hive.metastore.sasl.enabled", "true"});
}

}  // namespace

void apply_credentials(const Action& action, ActionConfiguration& configuration) {
  const std::vector<const EvaluatedText*> lists = action.step.all("cred");
  if (lists.empty() || skips_credentials(action, configuration)) {
    return;
  }
  check_credential_names(action, *lists.front());

  for (const xml::Element* credential : action.step.credentials) {
    check_credential_type(action, *credential);

    const std::string prefix = prefix_of(*credential);
    for (const Part& part : action.step.parts) {
      if (part.path.starts_with(prefix)) {
        configuration.set(
            {part.path.substr(prefix.size()), part.evaluated.value.text, part.evaluated.origin()});
      }
    }

    if (credential->attribute("type").value == "hcat") {
      add_metastore_login(configuration);
    }
  }
}

}  // namespace pwc::frontend::oozie::workflow
