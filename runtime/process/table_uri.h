// These read `hcat://server/database/table/key=value;key=value`, and write its parts for Hive's
// statements.

#pragma once

#include <map>
#include <optional>
#include <string>

namespace pwc::process {

// Each partition key maps to its value. Hive keeps all names in lower case.
using PartitionSpec = std::map<std::string, std::string>;

struct TableUri {
  // The servers are written as `hive.metastore.uris` takes them.
  std::string metastores;

  std::string database;
  std::string table;
  PartitionSpec partition;
};

// A URI has `;` between its pairs, and Hive prints `/`.
std::optional<PartitionSpec> parse_partition(const std::string& text, char separator);

// A URI may start with several servers, as in `hcat://one,hcat://two/database/table`.
std::optional<TableUri> parse_table_uri(const std::string& text);

// The client splits its text at each `;`, and Hive replaces each `${NAME}`, within quotes too.
std::string hive_string(const std::string& value);

// The clause is like ``PARTITION (`day`='1')``.
std::string partition_clause(const PartitionSpec& partition);

}  // namespace pwc::process
