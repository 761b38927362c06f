#include "runtime/workflow/drop_table.h"

#include <optional>
#include <stdexcept>

#include <absl/strings/match.h>
#include <fmt/core.h>

#include "runtime/process/table_uri.h"
#include "runtime/process/tool_runner.h"

namespace pwc::workflow {

std::vector<std::string> drop_call(const plan::Plan& plan, const std::string& uri) {
  const std::optional<process::TableUri> table = process::parse_table_uri(uri);

  // `TABLE/${partition}` with an empty variable must not drop the table.
  if (!table || (table->partition.empty() &&
                 !absl::EndsWithIgnoreCase(uri, table->database + "/" + table->table))) {
    throw std::invalid_argument("it does not plainly name a table or a partition");
  }

  const std::string statement =
      table->partition.empty() ? fmt::format("DROP TABLE IF EXISTS `{}`", table->table)
                               : fmt::format("ALTER TABLE `{}` DROP IF EXISTS {}", table->table,
                                             process::partition_clause(table->partition));

  std::vector<std::string> words = process::program_words(plan, "hcat");
  words.insert(words.end(), {"-Dhive.metastore.uris=" + table->metastores, "-e",
                             fmt::format("USE `{}`; {}", table->database, statement)});
  return words;
}

}  // namespace pwc::workflow
