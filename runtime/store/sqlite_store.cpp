#include "runtime/store/sqlite_store.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/store/owner_locks.h"
#include "runtime/store/sql_store.h"
#include "runtime/store/sqlite.h"
#include "runtime/store/sqlite_schema.h"

namespace pwc::store {
namespace {

namespace fs = std::filesystem;

class SqliteStore final : public SqlStore<Database> {
 public:
  SqliteStore(const fs::path& path, const fs::path& files)
      : SqlStore(path.string()), locks_(files / "owners") {
    std::error_code absent;
    const bool has_log = fs::exists(path.string() + "-wal", absent);

    try {
      prepare_schema(database_, locks_);
    } catch (const StoreError&) {
      if (has_log) {
        database_.leave_untouched();
      }
      throw;
    }
  }

  void sync() override { database_.sync_log(); }

  Owner self() override { return locks_.self(); }

  bool is_alive(Owner owner) override { return locks_.is_alive(owner); }

  bool has_leases() const override { return false; }

  void on_lease(LeaseListener /*listener*/) override {}

 private:
  OwnerLocks locks_;
};

// SQLite gives its other files the mode of this one. What fails here fails again when it opens it,
// and is reported then.
void create_privately(const fs::path& path, const fs::path& files) {
  ::mkdir(files.c_str(), 0700);

  if (const int file = ::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600); file >= 0) {
    ::close(file);
  }
}

}  // namespace

// Every path to one store must lead to the same locks.
fs::path files_of(const fs::path& store) {
  std::error_code unresolved;
  const fs::path real = fs::weakly_canonical(fs::absolute(store), unresolved);
  return (unresolved ? fs::absolute(store) : real).string() + ".files";
}

std::unique_ptr<Store> open_sqlite(const fs::path& path, bool is_shared) {
  const fs::path files = files_of(path);

  std::error_code error;
  fs::create_directories(files.parent_path(), error);
  if (error) {
    throw StoreError(
        fmt::format("{}: cannot make the store's folder: {}", path.string(), error.message()));
  }

  // SQLite would take it for a new store, and every job would run again.
  if (fs::file_size(path, error) == 0 && fs::exists(files / "logs", error)) {
    throw StoreError(fmt::format(
        "{}: the store is damaged: it is empty, though jobs have run from it; restore it from a "
        "backup, or delete it to start afresh",
        path.string()));
  }

  if (!is_shared && !fs::exists(path, error)) {
    create_privately(path, files);
  }

  // To SQLite, a bare `:memory:` or `file:...` is no path.
  const bool is_bare = !path.has_parent_path() && path.string().find(':') != std::string::npos;
  return std::make_unique<SqliteStore>(is_bare ? "." / path : path, files);
}

}  // namespace pwc::store
