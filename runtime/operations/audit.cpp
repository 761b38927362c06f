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

bool has_subjects(const store::AuditRecord& record) {
  return !record.runs.empty() || !record.names.empty();
}

bool is_asked_for(const store::AuditRecord& record, const AuditSearch& search) {
  return (search.user.empty() || record.actor.user == search.user) &&
         (search.action.empty() || record.action == search.action);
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
    if (has_subjects(record)) {
      visit(record);
    }
  });
}

std::optional<std::int64_t> search_audit(const Context& context, const AuditSearch& search,
                                         const Visit<store::AuditEntry>& visit) {
  constexpr std::int64_t max_records_read = 2'000;
  constexpr std::size_t max_subjects_read = 300'000;

  const Filter filter(search.subjects.filter);
  const auto store = open_existing_store(context, store::Purpose::Read);
  const store::Transaction reading(*store, store::Store::Access::Read);

  std::vector<store::AuditEntry> entries =
      store->audit_log().entries_before(search.before, max_records_read + 1);
  std::size_t found = 0;
  std::size_t subjects_read = 0;

  for (std::size_t index = 0; index < entries.size(); ++index) {
    store::AuditEntry entry = std::move(entries[index]);
    if (index == max_records_read || subjects_read >= max_subjects_read) {
      return entry.number + 1;
    }
    if (!is_asked_for(entry.record, search)) {
      continue;
    }

    store->audit_log().read_subjects(entry, search.subjects.dates);
    subjects_read += count_runs_in(entry.record) + entry.record.names.size();
    entry.record = with_matching_subjects(std::move(entry.record), filter);

    if (has_subjects(entry.record)) {
      if (found++ == search.limit) {
        return entry.number + 1;
      }
      visit(entry);
    }
  }
  return std::nullopt;
}

std::optional<store::AuditRecord> find_audit_record(const Context& context, std::int64_t number,
                                                    const AuditRequest& request) {
  const Filter filter(request.filter);
  const auto store = open_existing_store(context, store::Purpose::Read);
  const store::Transaction reading(*store, store::Store::Access::Read);

  std::vector<store::AuditEntry> entries = store->audit_log().entries_before(number + 1, 1);
  if (entries.empty() || entries.front().number != number) {
    return std::nullopt;
  }

  store->audit_log().read_subjects(entries.front(), request.dates);
  return with_matching_subjects(std::move(entries.front().record), filter);
}

std::size_t count_runs_in(const store::AuditRecord& record) {
  std::size_t count = 0;
  for (const auto& [date, ids] : record.runs) {
    count += ids.size();
  }
  return count;
}

}  // namespace pwc::operations
