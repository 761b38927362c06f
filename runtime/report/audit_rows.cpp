#include "runtime/report/audit_rows.h"

#include <algorithm>
#include <iterator>

namespace pwc::report {

std::vector<std::string> ids_in(const store::AuditRecord& record, std::size_t most) {
  std::vector<std::string> ids;
  for (const auto& [date, of_date] : record.runs) {
    std::copy_n(of_date.begin(), std::min(of_date.size(), most - ids.size()),
                std::back_inserter(ids));
  }
  return ids;
}

Json audit_row(const store::AuditRecord& record, std::size_t most) {
  std::vector<std::string> names = record.names;
  names.resize(std::min(names.size(), most));

  return Json::object_t{{"time", json_time(record.time)},
                        {"user", record.actor.user},
                        {"account", json_text(record.actor.account)},
                        {"host", json_text(record.actor.host)},
                        {"action", record.action},
                        {"request", json_text(record.request)},
                        {"ids", ids_in(record, most)},
                        {"names", names}};
}

}  // namespace pwc::report
