#include "runtime/store/mysql_client.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include "runtime/store/store.h"

namespace pwc::store {
namespace {

[[noreturn]] void fail_to_load() {
  throw StoreError(
      fmt::format("a mysql:// store needs MariaDB's client library: {}\n"
                  "help: install it; on Debian and Ubuntu it is the package libmariadb3",
                  ::dlerror()));
}

MysqlClient load_client() {
  void* library = ::dlopen("libmariadb.so.3", RTLD_NOW);
  if (library == nullptr) {
    fail_to_load();
  }

  const auto load = [library]<class Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(::dlsym(library, name));
    if (function == nullptr) {
      fail_to_load();
    }
  };

  MysqlClient client{};
  load(client.affected_rows, "mysql_affected_rows");
  load(client.close, "mysql_close");
  load(client.error_code, "mysql_errno");
  load(client.error, "mysql_error");
  load(client.fetch_lengths, "mysql_fetch_lengths");
  load(client.fetch_row, "mysql_fetch_row");
  load(client.free_result, "mysql_free_result");
  load(client.get_server_version, "mysql_get_server_version");
  load(client.get_socket, "mysql_get_socket");
  load(client.init, "mysql_init");
  load(client.next_result, "mysql_next_result");
  load(client.options, "mysql_options");
  load(client.real_connect, "mysql_real_connect");
  load(client.real_query, "mysql_real_query");
  load(client.store_result, "mysql_store_result");
  return client;
}

}  // namespace

const MysqlClient& mysql_client() {
  static const MysqlClient client = load_client();
  return client;
}

}  // namespace pwc::store
