#include "runtime/workflow/sealed_step.h"

#include <map>
#include <string>
#include <string_view>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "runtime/el/secrets.h"
#include "runtime/workflow/journal.h"
#include "runtime/workflow/properties.h"

namespace pwc::workflow {
namespace {

constexpr std::string_view seal_opener = "${sealed ";

// Captured output is kept as a properties file, and the commands of an `fs` action as they are.
std::map<std::string, std::string> spellings_by_seal(const std::string& variable,
                                                     const std::string& value) {
  const std::string line = format_properties({{"", value}});

  return {{fmt::format("{}{} plain}}", seal_opener, variable), value},
          {fmt::format("{}{} escaped}}", seal_opener, variable), line.substr(1, line.size() - 2)}};
}

}  // namespace

store::StepRecord sealed(store::StepRecord step, const process::Redactor& redactor) {
  std::map<std::string, std::string> seals;
  for (const auto& [variable, value] : redactor.secrets()) {
    for (const auto& [seal, spelling] : spellings_by_seal(variable, value)) {
      seals.emplace(spelling, seal);
    }
  }
  absl::StrReplaceAll(seals, &step.data);

  // The note of a workflow's start is a part of its id.
  if (!is_workflow_start(step)) {
    step.note = redactor.redact(step.note);
    step.command = redactor.redact(step.command);
  }
  return step;
}

void unseal(store::StepRecord& step, process::Redactor& redactor) {
  std::map<std::string, std::string> spellings;

  for (std::size_t start = 0; (start = step.data.find(seal_opener, start)) != std::string::npos;) {
    start += seal_opener.size();
    const std::string variable = step.data.substr(start, step.data.find(' ', start) - start);

    if (el::is_secret_variable(variable)) {
      const std::string value = el::read_secret(variable);
      redactor.add(variable, value);
      spellings.merge(spellings_by_seal(variable, value));
    }
  }
  absl::StrReplaceAll(spellings, &step.data);
}

}  // namespace pwc::workflow
