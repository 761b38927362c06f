#include "runtime/operations/audit.h"

#include <cstdlib>
#include <utility>

#include <fmt/core.h>

#include "runtime/operations/filter.h"
#include "runtime/operations/lookup.h"
#include "runtime/process/job_files.h"
#include "runtime/store/clocks.h"
#include "runtime/workflow/attempt_context.h"

namespace pwc::operations {
namespace {

// The variables are only the process's own word, so the account is recorded beside them.
store::Actor actor_of_process() {
  const std::string account = workflow::user_name();

  for (const char* variable : {"SUDO_USER", "DOAS_USER"}) {
    const char* user = std::getenv(variable);
    if (user != nullptr && *user != '\0' && user != account) {
      return {user, process::host_name(), account};
    }
  }
  return {account, process::host_name()};
}

store::AuditRecord with_matching_subjects(store::AuditRecord record, const Filter& filter) {
  const auto is_left_out = [&](const std::string& name) { return !filter.matches(name); };

  std::erase_if(record.names, is_left_out);
  for (auto& [date, ids] : record.runs) {
    std::erase_if(ids, is_left_out);
  }
  std::erase_if(record.runs, [](const auto& entry) { return entry.second.empty(); });
  return record;
}

}  // namespace

store::AuditRecord begin_audit_record(const Context& context, std::string action,
                                      std::string request) {
  return {.time = store::wall_time(),
          .actor = context.actor ? *context.actor : actor_of_process(),
          .action = std::move(action),
          .request = std::move(request)};
}

std::string describe(const store::Actor& actor) {
  return fmt::format("{}{}{}", actor.user,
                     actor.account.empty() ? "" : " (as " + actor.account + ")",
                     actor.host.empty() ? "" : " on " + actor.host);
}

void list_audit(const Context& context, const AuditRequest& request,
                const Visit<store::AuditRecord>& visit) {
  const Filter filter(request.filter);
  const auto store = open_existing_store(context, store::Purpose::Read);
  const store::Transaction reading(*store, store::Store::Access::Read);

  store->audit_log().for_each(request.dates, [&](const store::AuditRecord& whole) {
    const store::AuditRecord record = with_matching_subjects(whole, filter);
    if (!record.runs.empty() || !record.names.empty()) {
      visit(record);
    }
  });
}

}  // namespace pwc::operations
