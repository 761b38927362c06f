#include "runtime/store/mysql_store.h"

#include <map>

#include "runtime/store/memory_store.h"
#include "runtime/store/mysql_copy.h"
#include "runtime/store/mysql_leases.h"
#include "runtime/store/mysql_schema.h"
#include "runtime/store/sql_store.h"

namespace pwc::store {
namespace {

class MysqlStore final : public SqlStore<Connection> {
 public:
  explicit MysqlStore(const Server& server)
      : SqlStore(server), own_lease_(server), other_leases_(database_) {
    prepare_schema(database_);
  }

  // The server has done that for each commit.
  void sync() override {}

  std::vector<std::optional<Record>> find_all(std::span<const RunKey> keys) override {
    std::map<time::Instant, std::vector<std::string_view>> names_by_slot;
    for (const RunKey& key : keys) {
      names_by_slot[key.slot].push_back(key.name);
    }

    absl::flat_hash_map<RunKey, Record> found;
    for (const std::string& condition : conditions_for(names_by_slot)) {
      for (Record& record : all_of(
               database_.query(PWC_SELECT_RUNS "FORCE INDEX (runs_by_key) WHERE " + condition))) {
        found.emplace(RunKey(record.key), std::move(record));
      }
    }

    std::vector<std::optional<Record>> records(keys.size());
    for (std::size_t index = 0; index < keys.size(); ++index) {
      if (const auto entry = found.find(keys[index]); entry != found.end()) {
        records[index] = entry->second;
      }
    }
    return records;
  }

  Owner self() override { return own_lease_.self(); }

  bool is_alive(Owner owner) override {
    const std::optional<bool> is_held = own_lease_.holds(owner);
    return is_held ? *is_held : other_leases_.is_alive(owner);
  }

  bool has_leases() const override { return true; }

  void on_lease(LeaseListener listener) override { own_lease_.listen(std::move(listener)); }

  std::optional<Duration> lease_age(Owner owner) override { return other_leases_.age(owner); }

 private:
  // Each has few enough keys for the server to look them up one by one in its index.
  static std::vector<std::string> conditions_for(
      const std::map<time::Instant, std::vector<std::string_view>>& names_by_slot) {
    constexpr std::size_t max_keys = 500;

    std::vector<std::string> conditions;
    std::size_t keys = 0;
    for (const auto& [slot, names] : names_by_slot) {
      for (std::size_t index = 0; index < names.size(); ++index, ++keys) {
        if (keys % max_keys == 0) {
          append_sql(conditions.emplace_back(), "slot = ? AND name IN (", {slot});
        } else if (index == 0) {
          append_sql(conditions.back(), ") OR slot = ? AND name IN (", {slot});
        } else {
          conditions.back() += ",";
        }
        append_sql(conditions.back(), "?", {names[index]});
      }
    }

    for (std::string& condition : conditions) {
      condition += ")";
    }
    return conditions;
  }

  LeaseHolder own_lease_;
  LeaseReader other_leases_;
};

// The result is null unless the tables would have to be created or migrated.
std::unique_ptr<Store> open_unprepared(const Server& server) {
  Connection connection(server);
  const std::optional<std::int64_t> format = format_of(connection);
  if (format > 1) {
    return nullptr;
  }
  return format ? open_copy_of_format_1(server) : open_in_memory();
}

}  // namespace

std::unique_ptr<Store> open_mysql(const Server& server, Purpose purpose) {
  if (auto store = purpose == Purpose::Inspect ? open_unprepared(server) : nullptr) {
    return store;
  }

  try {
    return std::make_unique<MysqlStore>(server);
  } catch (const RightMissing&) {
    if (auto store = purpose == Purpose::Read ? open_unprepared(server) : nullptr) {
      return store;
    }
    throw;
  }
}

}  // namespace pwc::store
