// MariaDB's client library speaks to MySQL too. It brings OpenSSL with it, so it is loaded only by
// a process that uses such a store.

#pragma once

#include <mysql.h>

namespace pwc::store {

struct MysqlClient {
  decltype(&::mysql_affected_rows) affected_rows;
  decltype(&::mysql_close) close;
  decltype(&::mysql_errno) error_code;
  decltype(&::mysql_error) error;
  decltype(&::mysql_fetch_lengths) fetch_lengths;
  decltype(&::mysql_fetch_row) fetch_row;
  decltype(&::mysql_free_result) free_result;
  decltype(&::mysql_get_server_version) get_server_version;
  decltype(&::mysql_get_socket) get_socket;
  decltype(&::mysql_init) init;
  decltype(&::mysql_next_result) next_result;
  decltype(&::mysql_options) options;
  decltype(&::mysql_real_connect) real_connect;
  decltype(&::mysql_real_query) real_query;
  decltype(&::mysql_store_result) store_result;
};

// A StoreError is thrown if the library is not installed.
const MysqlClient& mysql_client();

}  // namespace pwc::store
