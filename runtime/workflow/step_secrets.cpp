#include "runtime/workflow/step_secrets.h"

#include <map>
#include <string>
#include <string_view>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "runtime/el/secrets.h"
#include "runtime/support/properties.h"
#include "runtime/workflow/journal.h"

namespace pwc::workflow {
namespace {

constexpr std::string_view placeholder_opener = "${sealed ";

// Captured output is kept as a properties file, and the commands of an `fs` action as they are.
std::map<std::string, std::string> spellings_by_placeholder(const std::string& variable,
                                                            const std::string& value) {
  const std::string line = support::format_properties({{"", value}});

  return {{fmt::format("{}{} plain}}", placeholder_opener, variable), value},
          {fmt::format("{}{} escaped}}", placeholder_opener, variable),
           line.substr(1, line.size() - 2)}};
}

}  // namespace

store::StepRecord with_placeholders(store::StepRecord step, const process::Redactor& redactor) {
  std::map<std::string, std::string> placeholders;
  for (const auto& [variable, value] : redactor.secrets()) {
    for (const auto& [placeholder, spelling] : spellings_by_placeholder(variable, value)) {
      placeholders.emplace(spelling, placeholder);
    }
  }
  absl::StrReplaceAll(placeholders, &step.data);

  // The note of a workflow's start is a part of its id.
  if (!is_workflow_start(step)) {
    step.note = redactor.redact(step.note);
    step.command = redactor.redact(step.command);
  }
  return step;
}

void restore_secrets(store::StepRecord& step, process::Redactor& redactor) {
  std::map<std::string, std::string> spellings;

  for (std::size_t start = 0;
       (start = step.data.find(placeholder_opener, start)) != std::string::npos;) {
    start += placeholder_opener.size();
    const std::string variable = step.data.substr(start, step.data.find(' ', start) - start);

    if (el::is_secret_variable(variable)) {
      const std::string value = el::read_secret(variable);
      redactor.add(variable, value);
      spellings.merge(spellings_by_placeholder(variable, value));
    }
  }
  absl::StrReplaceAll(spellings, &step.data);
}

}  // namespace pwc::workflow
