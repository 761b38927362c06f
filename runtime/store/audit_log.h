// The audit log says who changed runs or jobs by hand, and when. Nothing is taken out of it.

#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runtime/store/record.h"

namespace pwc::store {

struct Actor {
  std::string user;
  std::string host;

  // The user acted through this account, as under sudo. It is empty if that was the user's own.
  std::string account;

  bool operator==(const Actor&) const = default;
};

struct AuditRecord {
  Time time;
  Actor actor;

  // The action is the operation's name, such as `rerun`, and the request says what it was asked.
  std::string action;
  std::string request;

  // An action changes either runs, whose ids are here by date, or the jobs or products of `names`.
  std::map<time::Day, std::vector<std::string>> runs;
  std::vector<std::string> names;

  void add(const Record& run) { runs[run.date].push_back(run.id); }

  bool operator==(const AuditRecord&) const = default;
};

// Records are numbered in the order in which they were added.
struct AuditEntry {
  std::int64_t number = 0;
  AuditRecord record;
};

class AuditLog {
 public:
  using Visit = std::function<void(const AuditRecord&)>;

  virtual ~AuditLog() = default;

  // It belongs in the transaction that makes the change. A record with no runs or names is dropped.
  virtual void add(const AuditRecord& record) = 0;

  // The oldest comes first. With dates, a record has only the runs of those, or else is left out.
  virtual void for_each(std::optional<time::DateRange> dates, const Visit& visit) = 0;

  // This leaves out the records about runs, however many there are.
  virtual void for_each_about_names(const Visit& visit) = 0;

  // The newest comes first. One record may name very many runs, so these come without any runs or
  // names, and the second call adds those.
  virtual std::vector<AuditEntry> entries_before(std::int64_t number, std::int64_t count) = 0;
  virtual void read_subjects(AuditEntry& entry, std::optional<time::DateRange> dates) = 0;
};

}  // namespace pwc::store
