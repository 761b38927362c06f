// Findings about what an Oozie action gets when pwc-run runs it.

#pragma once

#include "compiler/diagnostics/rule.h"

namespace pwc::diagnostics::rules {

inline constexpr Rule bypassed_mount{
    "bypassed-mount", Severity::Warning,
    "A mount fits a path as it is written, but the path is on the job's name node."};

inline constexpr Rule not_honoured{"not-honoured", Severity::Warning,
                                   "An action asks for something that pwc-run does not give it."};

inline constexpr Rule remote_job_xml{
    "remote-job-xml", Severity::Note,
    "A `<job-xml>` file is not in the project, so the client gets it as it is."};

inline constexpr Rule secret_in_arguments{
    "secret-in-arguments", Severity::Warning,
    "A program gets a secret among its arguments, since pwc knows no other way to give it."};

}  // namespace pwc::diagnostics::rules
