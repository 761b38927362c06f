#include "runtime/store/sqlite_store.h"

#include <cerrno>
#include <cstring>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/store/owner_locks.h"
#include "runtime/store/sql_store.h"
#include "runtime/store/sqlite_reader.h"
#include "runtime/store/sqlite_writer.h"

namespace pwc::store {
namespace {

namespace fs = std::filesystem;

class SqliteStore final : public SqlStore<Database> {
 public:
  explicit SqliteStore(const SqliteFiles& files)
      : SqlStore(Database::Unopened{files.name}), files_(files), locks_(files_) {}

  void open_for_reading() { manager_ = std::make_unique<SqliteReader>(database_, files_); }

  void open_for_writing(Purpose purpose, bool is_shared) {
    manager_ = std::make_unique<SqliteWriter>(database_, files_, locks_, purpose, is_shared);
  }

  void sync() override { database_.sync_log(); }

  Owner self() override { return locks_.self(); }

  bool is_alive(Owner owner) override { return locks_.is_alive(owner); }

  bool has_leases() const override { return false; }

  void on_lease(LeaseListener /*listener*/) override {}

 private:
  SqliteFiles files_;
  OwnerLocks locks_;
  std::unique_ptr<Database::FileManager> manager_;
};

// SQLite would open it for reading, and leave files beside it that nobody can write.
std::optional<std::string> obstacle_to_writing(const SqliteFiles& files) {
  for (const fs::path& path : {files.file, files.log, files.index, files.file.parent_path()}) {
    if (::faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) != 0 && errno != ENOENT) {
      return fmt::format("{}: {}", path.string(), std::strerror(errno));
    }
  }
  return std::nullopt;
}

bool is_own(const fs::path& path) {
  struct stat status {};

  return ::stat(path.c_str(), &status) == 0 && status.st_uid == ::geteuid();
}

// The owner reads as a writer does, and so tidies up after a crash and migrates an older store.
std::unique_ptr<Store> open_to_read(const SqliteFiles& files) {
  auto store = std::make_unique<SqliteStore>(files);

  try {
    if (is_own(files.file) && !obstacle_to_writing(files)) {
      store->open_for_writing(Purpose::Read, /*is_shared=*/false);
      return store;
    }
  } catch (const DiskFull&) {
    store = std::make_unique<SqliteStore>(files);
  }

  store->open_for_reading();
  return store;
}

}  // namespace

std::unique_ptr<Store> open_sqlite(const fs::path& path, Purpose purpose, bool is_shared) {
  const SqliteFiles files(path);

  // SQLite would take it for a new store, and every job would run again.
  std::error_code error;
  if (fs::file_size(path, error) == 0 && fs::exists(files.folder / "logs", error)) {
    throw StoreError(fmt::format(
        "{}: the store is damaged: it is empty, though jobs have run from it; restore it from a "
        "backup, or delete it to start afresh",
        files.name));
  }

  if (purpose == Purpose::Read) {
    return open_to_read(files);
  }
  if (purpose == Purpose::Inspect) {
    auto store = std::make_unique<SqliteStore>(files);
    store->open_for_reading();
    return store;
  }

  fs::create_directories(files.file.parent_path(), error);
  if (error) {
    throw StoreError(
        fmt::format("{}: cannot make the store's folder: {}", files.name, error.message()));
  }
  if (const std::optional<std::string> obstacle = obstacle_to_writing(files)) {
    throw StoreError(fmt::format("{}: cannot write the store: {}", files.name, *obstacle));
  }

  auto store = std::make_unique<SqliteStore>(files);
  store->open_for_writing(purpose, is_shared);
  return store;
}

}  // namespace pwc::store
