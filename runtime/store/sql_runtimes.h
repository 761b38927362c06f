#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "runtime/store/runtimes.h"
#include "runtime/store/sql_rows.h"

namespace pwc::store {

inline constexpr std::string_view runtime_tables = R"(
CREATE TABLE IF NOT EXISTS pwc_runtimes (
  runtime INT NOT NULL PRIMARY KEY,
  kind TINYINT NOT NULL,
  host {text} NOT NULL,
  name {text} NOT NULL,
  project BIGINT NOT NULL,
  owner BIGINT NOT NULL,
  slots BIGINT NOT NULL,
  seen BIGINT NOT NULL
) {keyed};

CREATE TABLE IF NOT EXISTS pwc_nodes (
  runtime INT NOT NULL,
  node INT NOT NULL,
  name {text} NOT NULL,
  threads BIGINT NOT NULL,
  takes_any BOOLEAN NOT NULL,
  PRIMARY KEY (runtime, node)
) {keyed})";

template <class Database>
class SqlRuntimes final : public Runtimes {
 public:
  explicit SqlRuntimes(Database& database) : database_(database) {}

  std::vector<RuntimeRecord> all() override {
    auto rows = database_.query(
        "SELECT kind, host, name, project, owner, slots, seen FROM pwc_runtimes ORDER BY runtime");

    std::vector<RuntimeRecord> runtimes;
    while (rows.next()) {
      RowReader columns(database_, rows);
      runtimes.push_back({.kind = static_cast<RuntimeRecord::Kind>(columns.integer()),
                          .host = columns.bytes(),
                          .name = columns.bytes(),
                          .project = ProjectId{columns.integer()},
                          .owner = Owner{columns.integer()},
                          .slots = columns.integer(),
                          .nodes = nodes_of(runtimes.size()),
                          .seen = Time(Duration(columns.integer()))});
    }
    return runtimes;
  }

  void set(std::span<const RuntimeRecord> runtimes) override {
    database_.run("DELETE FROM pwc_nodes");
    database_.run("DELETE FROM pwc_runtimes");

    for (std::size_t number = 0; number < runtimes.size(); ++number) {
      add(number, runtimes[number]);
    }
  }

 private:
  std::vector<WorkerNode> nodes_of(std::size_t runtime) {
    auto rows = database_.query(
        "SELECT name, threads, takes_any FROM pwc_nodes WHERE runtime = ? ORDER BY node", runtime);

    std::vector<WorkerNode> nodes;
    while (rows.next()) {
      nodes.push_back(
          {rows.bytes(0), static_cast<std::size_t>(rows.integer(1)), rows.integer(2) != 0});
    }
    return nodes;
  }

  void add(std::size_t number, const RuntimeRecord& runtime) {
    database_.run("INSERT INTO pwc_runtimes VALUES (?, ?, ?, ?, ?, ?, ?, ?)", number, runtime.kind,
                  runtime.host, runtime.name, runtime.project, runtime.owner, runtime.slots,
                  runtime.seen);

    for (std::size_t index = 0; index < runtime.nodes.size(); ++index) {
      const WorkerNode& node = runtime.nodes[index];
      database_.run("INSERT INTO pwc_nodes VALUES (?, ?, ?, ?, ?)", number, index, node.name,
                    node.threads, node.takes_any);
    }
  }

  Database& database_;
};

}  // namespace pwc::store
