// Data is looked for through `hcat`. As in Oozie, a URI that names some of a table's partition keys
// is there if any partition has those values, and one that names none is there if the table is.
//
// Each URI is a statement of its own, so no call lists all the partitions of a table.

#include <algorithm>
#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <tuple>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <fmt/core.h>

#include "runtime/plan/schemes.h"
#include "runtime/process/clients.h"
#include "runtime/process/table_uri.h"

namespace pwc::process {
namespace {

// The client runs its statements one after the other.
constexpr std::size_t hcat_batch_size = 100;

using TablesByUri = std::map<std::string, TableUri>;

std::string statement_for(const TableUri& uri) {
  if (uri.partition.empty()) {
    return "SHOW TABLES LIKE " + hive_string(uri.table);
  }

  return fmt::format("SHOW PARTITIONS `{}` {}", uri.table, partition_clause(uri.partition));
}

// Where the column is a number, Hive answers a question about `05` with `5`.
bool is_same_value(const std::string& wanted, const std::string& listed) {
  const std::size_t zeros = std::min(wanted.find_first_not_of('0'), wanted.size() - 1);
  return listed == wanted ||
         (std::ranges::all_of(wanted, absl::ascii_isdigit) && listed == wanted.substr(zeros));
}

// Hive may take a value for a pattern, so a line that it prints is not always what was asked for.
bool shows(const std::string& line, const TableUri& uri) {
  if (uri.partition.empty()) {
    return line == uri.table;
  }

  const PartitionSpec listed = parse_partition(line, '/').value_or(PartitionSpec());
  return std::ranges::all_of(uri.partition, [&](const PartitionSpec::value_type& wanted) {
    const auto found = listed.find(wanted.first);
    return found != listed.end() && is_same_value(wanted.second, found->second);
  });
}

// Hive's log follows its message, and may do so on the same stream.
std::string hcat_problem(const ToolResult& result) {
  for (const std::string& line : lines_of(result.errors)) {
    if (line.starts_with("FAILED: ")) {
      return result.ending + error_summary(line);
    }
  }
  return result.problem;
}

// `tables` has an entry for each URI.
Inquiry read_hcat(const Uris& uris, const TablesByUri& tables, const ToolResult& result) {
  const std::vector<std::string> lines = lines_of(result.output);
  const bool lacks_database = absl::StrContains(result.errors, "Database does not exist");

  Inquiry inquiry;
  for (const std::string& uri : uris) {
    const TableUri& wanted = tables.at(uri);
    const auto shows_it = [&](const std::string& line) { return shows(line, wanted); };

    // To Oozie too, it is an error to ask for a partition of a table that is not there.
    if (result.exit_code == 0) {
      inquiry.settle(uri, std::ranges::any_of(lines, shows_it));
    } else if (lacks_database && wanted.partition.empty()) {
      inquiry.settle(uri, false);
    } else {
      inquiry.fail({uri}, hcat_problem(result));
    }
  }
  return inquiry;
}

Query query_metastore(const plan::Plan& plan, Uris uris,
                      const std::shared_ptr<TablesByUri>& tables) {
  const TableUri& first = tables->at(uris.front());

  std::string script = fmt::format("USE `{}`", first.database);
  for (const std::string& uri : uris) {
    script += "; " + statement_for(tables->at(uri));
  }

  const auto read = [tables](const Uris& asked, const ToolResult& result) {
    return read_hcat(asked, *tables, result);
  };
  return {client_command(program_words(plan, program_of(plan::DataClient::Hcat)),
                         {"-Dhive.metastore.uris=" + first.metastores, "-e", script}),
          std::move(uris), read};
}

}  // namespace

Inquiry ask_hcat(const plan::Plan& plan, const Uris& uris) {
  // The client stops at the first statement that fails, and its lines do not name their table. So a
  // call is about the tables of one database, or about the same keys of one table.
  using GroupKey = std::tuple<std::string, std::string, std::vector<std::string>>;
  std::map<GroupKey, Uris> groups;
  const auto tables = std::make_shared<TablesByUri>();

  Inquiry inquiry;
  for (const std::string& uri : uris) {
    const std::optional<TableUri> parsed = parse_table_uri(uri);
    if (!parsed) {
      inquiry.refuse(uri, "it is not `hcat://server/database/table/key=value;key=value`");
      continue;
    }

    std::vector<std::string> names;
    for (const auto& [key, value] : parsed->partition) {
      names.push_back(parsed->table + "." + key);
    }
    groups[{parsed->metastores, parsed->database, names}].push_back(uri);
    tables->emplace(uri, *parsed);
  }

  for (const auto& [group_key, group] : groups) {
    for (Uris& batch : in_batches(group, hcat_batch_size)) {
      inquiry.queries.push_back(query_metastore(plan, std::move(batch), tables));
    }
  }
  return inquiry;
}

}  // namespace pwc::process
