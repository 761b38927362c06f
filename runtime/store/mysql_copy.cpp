#include "runtime/store/mysql_copy.h"

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "runtime/store/mysql_leases.h"
#include "runtime/store/sql_store.h"
#include "runtime/store/sqlite.h"
#include "runtime/store/sqlite_schema.h"

namespace pwc::store {
namespace {

class MysqlCopy final : public SqlStore<Database> {
 public:
  explicit MysqlCopy(const Server& server)
      : SqlStore(Database::Unopened{server.name()}), connection_(server), leases_(connection_) {
    database_.open_temporary();
    create_tables_of_format_1(database_);

    connection_.begin_reading();
    database_.begin_writing();
    for (const char* table : {"pwc_store", "pwc_plans", "pwc_jobs", "pwc_runs", "pwc_steps"}) {
      copy(table);
    }
    database_.commit();
    connection_.rollback();

    prepare_copy(database_);
  }

  void sync() override {}

  Owner self() override { database_.fail("the store was opened for reading"); }

  bool is_alive(Owner owner) override { return leases_.is_alive(owner); }

  bool has_leases() const override { return true; }

  void on_lease(LeaseListener /*listener*/) override {}

 private:
  void copy(std::string_view table) {
    std::vector<std::string> names;
    std::vector<std::string> casts;
    for (auto columns = database_.query("SELECT name, type FROM pragma_table_info(?)", table);
         columns.next();) {
      names.push_back(columns.bytes(0));
      casts.push_back(fmt::format("CAST(? AS {})", columns.bytes(1)));
    }

    database_.run_script(fmt::format("DELETE FROM {}", table));
    for (Rows rows =
             connection_.query(fmt::format("SELECT {} FROM {}", absl::StrJoin(names, ","), table));
         rows.next();) {
      std::string values;
      for (int column = 0; column < std::ssize(casts); ++column) {
        const std::string bytes = rows.bytes(column);
        values += column == 0 ? "" : ",";
        append_sql(values, casts[column], {rows.is_null(column) ? SqlValue() : Blob{bytes}});
      }
      database_.run_script(fmt::format("INSERT INTO {} VALUES ({})", table, values));
    }
  }

  Connection connection_;
  LeaseReader leases_;
};

}  // namespace

std::unique_ptr<Store> open_copy_of_format_1(const Server& server) {
  return std::make_unique<MysqlCopy>(server);
}

}  // namespace pwc::store
