#include "runtime/workflow/error_codes.h"

#include <absl/strings/str_replace.h>

#include "runtime/workflow/errors.h"

namespace pwc::workflow {

std::string exit_error_code(std::string_view type, int status) {
  // Oozie gives these one code, whatever their programs exit with.
  if (type == "shell") {
    return "1";
  }
  if (type == "pig") {
    return "2";
  }
  if (type == "ssh") {
    return "E1111";
  }

  // Oozie calls these as libraries, which throw where their clients exit.
  if (type == "git" || type == "distcp" || (type == "spark" && status == 1)) {
    return launcher_error;
  }

  // Java's `System.exit(-1)` has a code of its own.
  return status == 255 ? "JA019" : std::to_string(status);
}

el::RunFacts::Failure failure_of(std::string_view type, const store::StepRecord& step) {
  // The message is the only place where a workflow can read a remote command's status.
  if (type == "ssh") {
    return {step.code, absl::StrReplaceAll(step.note, {{"exited with status ", "Exit code:"}})};
  }

  const bool starts_with_code = step.code.starts_with("FS") || step.code.starts_with("SUBWF");
  return {step.code, starts_with_code ? step.code + ": " + step.note : step.note};
}

std::string external_status_of(std::string_view type, const store::StepRecord& step) {
  const bool has_succeeded = step.state == store::State::Succeeded;

  if (type == "fs" || type == "email" || type == "ssh") {
    return has_succeeded ? "OK" : "ERROR";
  }
  if (has_succeeded) {
    return "SUCCEEDED";
  }
  if (type != "sub-workflow") {
    return "FAILED/KILLED";
  }
  return step.code.empty() ? step.data : "ERROR";
}

}  // namespace pwc::workflow
