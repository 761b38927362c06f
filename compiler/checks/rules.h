// A rule is a file of its name, a line here and an entry of the list in checks.cpp.

#pragma once

#include "compiler/checks/subject.h"
#include "compiler/diagnostics/diagnostics.h"

namespace pwc::checks {

void check_cycle(const Subject& subject, diagnostics::Diagnostics& out);
void check_done_flag_differs(const Subject& subject, diagnostics::Diagnostics& out);
void check_duplicate_id(const Subject& subject, diagnostics::Diagnostics& out);
void check_endless_wait(const Subject& subject, diagnostics::Diagnostics& out);
void check_misaligned_instances(const Subject& subject, diagnostics::Diagnostics& out);
void check_no_name_node(const Subject& subject, diagnostics::Diagnostics& out);
void check_similar_uri(const Subject& subject, diagnostics::Diagnostics& out);
void check_too_many_names(const Subject& subject, diagnostics::Diagnostics& out);
void check_unresolved_product(const Subject& subject, diagnostics::Diagnostics& out);
void check_uri_scheme(const Subject& subject, diagnostics::Diagnostics& out);
void check_waits_for_future(const Subject& subject, diagnostics::Diagnostics& out);

}  // namespace pwc::checks
