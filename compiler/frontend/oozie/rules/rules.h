// These rules are for findings in Oozie's coordinators, bundles, workflows and properties.

#pragma once

#include "compiler/diagnostics/rule.h"

namespace pwc::diagnostics::rules {

// Files.

inline constexpr Rule schema{"schema", Severity::Error,
                             "An element or attribute is not where Oozie's schema allows it."};

inline constexpr Rule off_schema{"off-schema", Severity::Warning,
                                 "The meaning is clear, but an Oozie server would refuse the XML."};

inline constexpr Rule byte_order_mark{
    "byte-order-mark", Severity::Warning,
    "A file starts with a byte-order mark, which Oozie takes for a character."};

inline constexpr Rule replaced_bytes{"replaced-bytes", Severity::Warning,
                                     "A value has bytes that are not UTF-8, so it is garbled."};

inline constexpr Rule unfilled_placeholder{
    "unfilled-placeholder", Severity::Warning,
    "A value has what looks like the placeholder of a deploy script, which stays as text."};

inline constexpr Rule template_file{
    "template-file", Severity::Note,
    "A file is a template that only its own tool can turn into Oozie's, so it is not checked."};

inline constexpr Rule unknown_application{
    "unknown-application", Severity::Warning,
    "A workflow is not where the jobs' other paths suggest, so it is taken to be remote."};

inline constexpr Rule duplicate_name{
    "duplicate-name", Severity::Error,
    "Two events, included datasets, workflow nodes or coordinators of a bundle share a name."};

inline constexpr Rule missing_file{"missing-file", Severity::Error,
                                   "An include or an application path names no file."};

inline constexpr Rule missing_script{
    "missing-script", Severity::Warning,
    "An action names a script that is not beside its workflow, or that it does not bring."};

inline constexpr Rule remote_application{
    "remote-application", Severity::Note,
    "An application is not in the project, so it is not checked."};

inline constexpr Rule include_loop{"include-loop", Severity::Error,
                                   "A file of datasets includes itself."};

inline constexpr Rule shared_name{
    "shared-name", Severity::Note,
    "Several jobs have one coordinator name, so each is named after the file that starts it."};

// Properties and expressions.

inline constexpr Rule invalid_expression{"invalid-expression", Severity::Error,
                                         "A `${...}` expression cannot be evaluated."};

inline constexpr Rule invalid_value{"invalid-value", Severity::Error,
                                    "A time, a number or a word is not one that Oozie accepts."};

inline constexpr Rule undefined_variable{
    "undefined-variable", Severity::Error,
    "A variable has no value, and its name is a slip or cannot be that of a property."};

inline constexpr Rule missing_property{
    "missing-property", Severity::Error,
    "A job needs a value that has to be given when it is submitted."};

inline constexpr Rule variable_not_passed{"variable-not-passed", Severity::Error,
                                          "A workflow reads a variable that nothing passes to it.",
                                          Kind::Lint};

inline constexpr Rule branch_variable{
    "branch-variable", Severity::Note,
    "A variable that only some branches of a decision read has no value."};

inline constexpr Rule unset_key{
    "unset-key", Severity::Warning,
    "`wf:conf` or its like reads a key that nothing sets, and no fallback takes its place."};

inline constexpr Rule empty_result{
    "empty-result", Severity::Warning,
    "A function asks a node for a result that it cannot have, so the answer is always empty."};

inline constexpr Rule latent_error{
    "latent-error", Severity::Warning,
    "A mistake is on an error path, in a kill message, or in a part that is never evaluated."};

inline constexpr Rule custom_server{
    "custom-server", Severity::Warning,
    "A job needs a function, an action type or a limit that a stock Oozie server lacks."};

inline constexpr Rule not_buildable{
    "not-buildable", Severity::Warning,
    "Oozie takes a part of a coordinator or bundle that no plan can hold, so it is only checked."};

inline constexpr Rule property_loop{
    "property-loop", Severity::Error,
    "A property refers to itself, or needs more substitutions than Oozie makes."};

inline constexpr Rule forbidden_property{"forbidden-property", Severity::Error,
                                         "A job sets a property that Oozie does not let it set."};

inline constexpr Rule unfilled_property{
    "unfilled-property", Severity::Warning,
    "A property's value reaches a workflow with a `${name}` still in it."};

inline constexpr Rule missing_dollar{"missing-dollar", Severity::Warning,
                                     "`{name}` is plain text where `${name}` was probably meant."};

inline constexpr Rule no_break_space{
    "no-break-space", Severity::Warning,
    "A property has a character that looks like a space but is part of its key or value."};

inline constexpr Rule comment_in_value{"comment-in-value", Severity::Warning,
                                       "A comment after a property's value is part of that value."};

// Time.

inline constexpr Rule invalid_frequency{
    "invalid-frequency", Severity::Error,
    "A frequency is neither a number of minutes, days or months, nor a cron that fires."};

inline constexpr Rule mixed_units{"mixed-units", Severity::Warning,
                                  "A frequency or timeout adds up amounts of different units."};

inline constexpr Rule mixed_offsets{"mixed-offsets", Severity::Warning,
                                    "A coordinator writes its times with different UTC offsets."};

inline constexpr Rule unknown_timezone{"unknown-timezone", Severity::Error,
                                       "There is no time zone of that name."};

inline constexpr Rule timezone_abbreviation{
    "timezone-abbreviation", Severity::Warning,
    "A time zone is named by an abbreviation, which may not mean what it seems to."};

inline constexpr Rule cron_ignores_timezone{
    "cron-ignores-timezone", Severity::Warning,
    "A cron frequency is not read in the coordinator's `timezone`."};

inline constexpr Rule cron_weekday{
    "cron-weekday", Severity::Warning,
    "A cron's weekdays are not those that Unix would take them for."};

inline constexpr Rule day_in_minutes{
    "day-in-minutes", Severity::Warning,
    "A frequency of whole days is given in minutes, in a zone whose clocks change."};

inline constexpr Rule date_pattern{
    "date-pattern", Severity::Warning,
    "A date pattern has a letter in the wrong case, as in `YYYY-MM-DD`."};

inline constexpr Rule zero_concurrency{"zero-concurrency", Severity::Warning,
                                       "A coordinator's concurrency lets no action start."};

// Datasets.

inline constexpr Rule undeclared_dataset{
    "undeclared-dataset", Severity::Error,
    "An event names a dataset that is neither declared nor included."};

inline constexpr Rule invalid_instance{
    "invalid-instance", Severity::Error,
    "An instance or a range of instances is one that Oozie cannot resolve."};

inline constexpr Rule failing_range{
    "failing-range", Severity::Error,
    "A range of instances resolves for the first action, but not for a later one.", Kind::Lint};

inline constexpr Rule invalid_input_logic{"invalid-input-logic", Severity::Error,
                                          "`<input-logic>` cannot be applied to the inputs."};

inline constexpr Rule coarse_uri{"coarse-uri", Severity::Warning,
                                 "Different instances of a dataset have the same URI."};

inline constexpr Rule before_initial_instance{
    "before-initial-instance", Severity::Warning,
    "A coordinator has actions before the first instance of a dataset that it uses."};

inline constexpr Rule two_days_back{
    "two-days-back", Severity::Warning,
    "`current(-1)` is the day before yesterday, because of the dataset's time of day."};

inline constexpr Rule lone_instance{
    "lone-instance", Severity::Warning,
    "A daily or slower job waits for just one instance of a finer dataset."};

// Workflows.

inline constexpr Rule missing_node{"missing-node", Severity::Error,
                                   "A transition leads to a node that the workflow lacks."};

inline constexpr Rule workflow_loop{"workflow-loop", Severity::Error,
                                    "A workflow's transitions lead back to an earlier node."};

inline constexpr Rule fork_join{"fork-join", Severity::Error,
                                "The paths of a fork do not meet at one join of their own."};

inline constexpr Rule unreachable_node{"unreachable-node", Severity::Warning,
                                       "No transition leads to a node of a workflow."};

inline constexpr Rule unrunnable_node{"unrunnable-node", Severity::Note,
                                      "A workflow has a node that pwc-run cannot run."};

// These are about how Oozie starts an action's program.

inline constexpr Rule refused_action{
    "refused-action", Severity::Error,
    "Oozie fails an action before its program starts, because of how it is written.", Kind::Lint};

inline constexpr Rule script_variable{
    "script-variable", Severity::Warning,
    "A Hive script reads a variable that its action does not give it."};

inline constexpr Rule shell_syntax{
    "shell-syntax", Severity::Warning,
    "An action's text is written for a shell, but Oozie splits it or passes it on otherwise."};

inline constexpr Rule windows_script{
    "windows-script", Severity::Warning,
    "A script cannot run, because it has CRLF line ends or a byte-order mark."};

// These are about where the files are deployed.

inline constexpr Rule ambiguous_path{
    "ambiguous-path", Severity::Error,
    "The names in a deployed path do not settle which file of the project it means."};

inline constexpr Rule inferred_sources{"inferred-sources", Severity::Note,
                                       "Where a folder is deployed is inferred from the paths that "
                                       "its jobs give for their own files."};

// These are about what an action gets when pwc-run runs it.

inline constexpr Rule bypassed_mount{
    "bypassed-mount", Severity::Warning,
    "A mount fits a path as it is written, but the path is on the job's name node."};

inline constexpr Rule not_honoured{"not-honoured", Severity::Warning,
                                   "An action asks for something that pwc-run does not give it."};

inline constexpr Rule sla_not_kept{"sla-not-kept", Severity::Warning,
                                   "pwc-run cannot keep an SLA, or a part of one."};

inline constexpr Rule remote_job_xml{
    "remote-job-xml", Severity::Note,
    "A `<job-xml>` file is not in the project, so the client gets it as it is."};

inline constexpr Rule secret_in_arguments{
    "secret-in-arguments", Severity::Warning,
    "A program gets a secret among its arguments, since pwc knows no other way to give it."};

}  // namespace pwc::diagnostics::rules
