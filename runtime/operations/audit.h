// Whatever an operator changes by hand is recorded, in the transaction that changes it.

#pragma once

#include <optional>
#include <string>

#include "runtime/operations/context.h"

namespace pwc::operations {

// The record is made now, in the name of the context's actor, and has no subjects yet.
store::AuditRecord begin_audit_record(const Context& context, std::string action,
                                      std::string request);

// This gives "alice on batch1", or "alice (as etl) on batch1".
std::string describe(const store::Actor& actor);

struct AuditRequest {
  // Each of these keeps only the runs that fit it. The filter also applies to jobs and products.
  std::optional<time::DateRange> dates;
  std::string filter;
};

// The oldest comes first.
void list_audit(const Context& context, const AuditRequest& request,
                const Visit<store::AuditRecord>& visit);

}  // namespace pwc::operations
