#include "runtime/store/memory_store.h"

#include "runtime/store/sql_store.h"
#include "runtime/store/sqlite.h"
#include "runtime/store/sqlite_schema.h"

namespace pwc::store {
namespace {

class MemoryStore final : public SqlStore<Database> {
 public:
  MemoryStore() : SqlStore(std::string(":memory:")) { create_tables(database_); }

  void sync() override {}

  void give_way() override {}

  Owner self() override { return Owner{1}; }

  bool is_alive(Owner owner) override { return owner == self(); }

  bool has_leases() const override { return false; }

  void on_lease(LeaseListener /*listener*/) override {}
};

}  // namespace

std::unique_ptr<Store> open_in_memory() {
  return std::make_unique<MemoryStore>();
}

}  // namespace pwc::store
