#include "runtime/store/portable_tables.h"

#include <fmt/format.h>

#include "runtime/store/sql_attempt_log.h"
#include "runtime/store/sql_audit_log.h"
#include "runtime/store/sql_outbox.h"
#include "runtime/store/sql_provisions.h"
#include "runtime/store/sql_runtimes.h"
#include "runtime/store/sql_timings.h"

namespace pwc::store {

std::string portable_tables(const Dialect& dialect) {
  const auto tables = {attempt_tables,   audit_tables,   outbox_tables,
                       provision_tables, runtime_tables, timing_tables};
  const std::string script = fmt::to_string(fmt::join(tables, ";\n"));

  return fmt::format(fmt::runtime(script), fmt::arg("serial", dialect.serial),
                     fmt::arg("name", dialect.name), fmt::arg("text", dialect.text),
                     fmt::arg("blob", dialect.blob), fmt::arg("numbered", dialect.numbered),
                     fmt::arg("keyed", dialect.keyed));
}

}  // namespace pwc::store
