// The audit log says who changed runs or jobs by hand, and when. Nothing is taken out of it.

#pragma once

#include <string>
#include <vector>

#include "runtime/store/record.h"

namespace pwc::store {

struct AuditRecord {
  Time time;
  std::string user;
  std::string host;

  // The action is the operation's name, such as `rerun`, and the request says what it was asked.
  std::string action;
  std::string request;

  // These are the ids of the runs that it changed, or the names of the jobs or products.
  std::vector<std::string> subjects;

  bool operator==(const AuditRecord&) const = default;
};

class AuditLog {
 public:
  virtual ~AuditLog() = default;

  // It belongs in the transaction that makes the change.
  virtual void add(const AuditRecord& record) = 0;

  // The oldest comes first.
  virtual std::vector<AuditRecord> all() = 0;
};

}  // namespace pwc::store
