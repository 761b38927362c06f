// A store is in a SQLite file, or in a database of a MySQL or MariaDB server.

#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/store/store.h"

namespace pwc::store {

struct Server {
  std::string user;
  std::string host;

  // The usual port is meant by 0.
  unsigned port = 0;

  std::string database;
  std::string socket;

  // The file is read for each connection, and outweighs the password.
  std::string password;
  std::string password_file;

  std::string ssl_ca;
  std::string ssl_cert;
  std::string ssl_key;

  Duration lease = std::chrono::seconds(60);

  // The address was written so. It never holds a password.
  std::string text;

  // Messages name the server as `mysql://USER@HOST:PORT/DATABASE`.
  std::string name() const;
};

struct Address {
  // The file counts only when there is no server.
  std::filesystem::path file = ".pwc/state.db";
  std::optional<Server> server;

  // Unless the path is empty, this host keeps the files of attempts there.
  std::filesystem::path files;

  // If shared, a new store and new logs follow the umask. Otherwise they are their owner's alone.
  bool is_shared = false;
};

// The text is a path, or `mysql://[USER@]HOST[:PORT]/DATABASE[?NAME=VALUE&...]`, whose password is
// moved out of the environment so that no job inherits it. A fault is thrown as a StoreError, which
// never quotes the text.
Address parse_address(std::string_view text);

// A command finds the store if it ends in this ` --store STORE`. The usual store needs nothing.
std::string store_option(const Address& address);

// A server's store is taken to exist.
bool exists(const Address& address);

enum class Purpose : std::uint8_t {
  // This needs no right to write. The store may go on showing what it held when it was opened.
  Read,

  // Unlike reading, this never migrates, creates or tidies anything, even with the right to.
  Inspect,

  // The store's file or tables are created if there are none.
  Write,

  // Pruning is like writing, but works on a full disk too, for transactions that mostly delete.
  Prune,
};

std::unique_ptr<Store> open(const Address& address, Purpose purpose = Purpose::Write);

// The folder holds the logs of the jobs that this host runs.
std::filesystem::path files_of(const Address& address);

}  // namespace pwc::store
