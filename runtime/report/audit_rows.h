// This makes the rows of `audit`.

#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "runtime/report/json_values.h"
#include "runtime/store/audit_log.h"

namespace pwc::report {

// Both give only the first so many of the record's ids, which come by date, and of its names.
std::vector<std::string> ids_in(const store::AuditRecord& record, std::size_t most = SIZE_MAX);
Json audit_row(const store::AuditRecord& record, std::size_t most = SIZE_MAX);

}  // namespace pwc::report
