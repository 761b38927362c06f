// A rule is a file of its name, a line here and an entry of the list in checks.cpp.

#pragma once

#include "compiler/checks/context.h"
#include "compiler/diagnostics/diagnostics.h"

namespace pwc::diagnostics::rules {

inline constexpr Rule cycle{"cycle", Severity::Error, "Runs wait for each other.", Kind::Lint};

inline constexpr Rule endless_wait{"endless-wait", Severity::Error,
                                   "Each run of a job waits for a later run of that job.",
                                   Kind::Lint};

inline constexpr Rule waits_for_future{"waits-for-future", Severity::Warning,
                                       "A PBC job waits for a run of a later date."};

inline constexpr Rule unresolved_product{"unresolved-product", Severity::Error,
                                         "Nothing produces a product that a job requires.",
                                         Kind::Lint};

inline constexpr Rule duplicate_id{"duplicate-id", Severity::Error, "Two runs have the same id.",
                                   Kind::Lint};

inline constexpr Rule misaligned_instances{
    "misaligned-instances", Severity::Error,
    "A coordinator waits for instances that the dataset's producer does not make.", Kind::Lint};

inline constexpr Rule done_flag_differs{
    "done-flag-differs", Severity::Warning,
    "A coordinator waits for another done-flag than the dataset's producer declares."};

inline constexpr Rule similar_uri{
    "similar-uri", Severity::Note,
    "A URI counts as an outside feed, although the project produces one much like it."};

inline constexpr Rule too_many_names{
    "too-many-names", Severity::Note,
    "A list gives so many different names that only its first dates were checked."};

inline constexpr Rule deadline_too_early{
    "deadline-too-early", Severity::Warning,
    "A run cannot meet its deadline, even if nothing fails and nothing waits for a slot."};

inline constexpr Rule deadline_partly_checked{
    "deadline-partly-checked", Severity::Note,
    "So many runs lie upstream of a deadline that it was checked on only some dates."};

inline constexpr Rule unmatched_pattern{
    "unmatched-pattern", Severity::Warning,
    "A pattern in `pwc.toml` matches no job, or nothing that one requires."};

}  // namespace pwc::diagnostics::rules

namespace pwc::checks {

void check_cycle(const Context& context, diagnostics::Diagnostics& out);
void check_deadline_too_early(const Context& context, diagnostics::Diagnostics& out);
void check_done_flag_differs(const Context& context, diagnostics::Diagnostics& out);
void check_duplicate_id(const Context& context, diagnostics::Diagnostics& out);
void check_endless_wait(const Context& context, diagnostics::Diagnostics& out);
void check_misaligned_instances(const Context& context, diagnostics::Diagnostics& out);
void check_no_name_node(const Context& context, diagnostics::Diagnostics& out);
void check_similar_uri(const Context& context, diagnostics::Diagnostics& out);
void check_too_many_names(const Context& context, diagnostics::Diagnostics& out);
void check_unmatched_pattern(const Context& context, diagnostics::Diagnostics& out);
void check_unresolved_product(const Context& context, diagnostics::Diagnostics& out);
void check_uri_scheme(const Context& context, diagnostics::Diagnostics& out);
void check_waits_for_future(const Context& context, diagnostics::Diagnostics& out);

}  // namespace pwc::checks
