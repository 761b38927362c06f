// Findings about PBC files fall under these rules.

#pragma once

#include "compiler/diagnostics/rule.h"

namespace pwc::diagnostics::rules {

inline constexpr Rule ruby_error{"ruby-error", Severity::Error,
                                 "A PBC file raises an exception that nothing rescues."};

inline constexpr Rule unknown_word{
    "unknown-word", Severity::Error,
    "A PBC file uses a word, method or constant that is not defined."};

inline constexpr Rule unsupported_ruby{"unsupported-ruby", Severity::Error,
                                       "A PBC file uses Ruby that pwc does not have."};

inline constexpr Rule invalid_job{"invalid-job", Severity::Error,
                                  "A PBC job lacks an attribute, or has one that makes no sense."};

inline constexpr Rule invalid_job_type{"invalid-job-type", Severity::Error,
                                       "A `job_type` declaration cannot be used."};

inline constexpr Rule invalid_hook{"invalid-hook", Severity::Error,
                                   "A hook lacks a property, or stands where it cannot work."};

inline constexpr Rule invalid_interval{"invalid-interval", Severity::Error,
                                       "An `#interval` line is not a schedule."};

inline constexpr Rule ignored_interval{"ignored-interval", Severity::Warning,
                                       "An `#interval` line is not where Patriot reads it."};

inline constexpr Rule misleading_interval{
    "misleading-interval", Severity::Warning,
    "An `#interval` line does not mean what it does in cron."};

inline constexpr Rule misleading_folder{
    "misleading-folder", Severity::Warning,
    "A file under `weekly/` does not run as its path suggests."};

inline constexpr Rule ignored_setting{"ignored-setting", Severity::Warning,
                                      "A setting of a PBC job or hook has no effect."};

inline constexpr Rule swallowed_code{
    "swallowed-code", Severity::Warning,
    "A heredoc or a string of a PBC file seems to lack its end, and takes in the code after it."};

inline constexpr Rule no_commands{"no-commands", Severity::Warning,
                                  "A PBC job has nothing to run."};

inline constexpr Rule unset_variable{"unset-variable", Severity::Warning,
                                     "A PBC file reads a variable that has no value there."};

inline constexpr Rule unset_value{
    "unset-value", Severity::Error,
    "An `ENV` value or a `$global` that is not set goes into text, or into a job."};

inline constexpr Rule depends_on_checkout{
    "depends-on-checkout", Severity::Error,
    "A PBC file takes the path of `$home` apart, or looks into it."};

inline constexpr Rule differs_from_patriot{
    "differs-from-patriot", Severity::Warning,
    "A PBC file does something that works in pwc, and not in Patriot."};

inline constexpr Rule duplicate_key{"duplicate-key", Severity::Warning,
                                    "A YAML or JSON file has the same key twice in one mapping."};

inline constexpr Rule misleading_csv{"misleading-csv", Severity::Warning,
                                     "A CSV file is probably not read as it is meant."};

inline constexpr Rule misleading_yaml{
    "misleading-yaml", Severity::Warning,
    "A value in a YAML file is probably not read as it is meant."};

inline constexpr Rule printed{"printed",
                              Severity::Note,
                              "A PBC file calls `puts` or `p`.",
                              Kind::Lint,
                              /*shows_source_line=*/true,
                              /*can_be_folded=*/false};

inline constexpr Rule unrunnable_job{"unrunnable-job", Severity::Error,
                                     "A PBC job has settings that its type cannot run.",
                                     Kind::Lint};

}  // namespace pwc::diagnostics::rules
