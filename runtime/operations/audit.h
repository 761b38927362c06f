// Whatever an operator changes by hand is recorded, in the transaction that changes it.

#pragma once

#include <cstddef>
#include <cstdint>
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

struct AuditSearch {
  AuditRequest subjects;

  // Unless one of these is empty, a record must have just that.
  std::string user;
  std::string action;

  // The page has at most so many of the records whose numbers are below this.
  std::size_t limit = 0;
  std::int64_t before = INT64_MAX;
};

// The newest comes first. A search reads only so much, so a page may be short, or empty, and still
// have another after it. The result is the `before` of that page.
std::optional<std::int64_t> search_audit(const Context& context, const AuditSearch& search,
                                         const Visit<store::AuditEntry>& visit);

// The record has only the runs and names that fit the request.
std::optional<store::AuditRecord> find_audit_record(const Context& context, std::int64_t number,
                                                    const AuditRequest& request);

std::size_t count_runs_in(const store::AuditRecord& record);

}  // namespace pwc::operations
