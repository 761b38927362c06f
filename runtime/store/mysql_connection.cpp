#include "runtime/store/mysql_connection.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <fstream>

#include <absl/strings/escaping.h>
#include <errmsg.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <mysqld_error.h>

#include "runtime/store/mysql_client.h"
#include "runtime/support/utf8.h"

namespace pwc::store {
namespace {

// The server drops a writer that is silent for this long, so that one which is frozen or cut off
// does not keep the turn from the others.
constexpr int silent_writer_seconds = 10;
static_assert(silent_writer_seconds < lock_wait_seconds);

constexpr std::string_view forget_silence = "SET SESSION wait_timeout = DEFAULT";

// MySQL 8 sends this before it drops a silent client.
constexpr unsigned mysql_client_was_silent = 4031;

// An error may pass if it comes of a restart, a failover, a crowd or the network.
bool may_pass(unsigned code) {
  constexpr std::array<unsigned, 9> of_server{
      ER_CON_COUNT_ERROR,   ER_SERVER_SHUTDOWN,           ER_LOCK_WAIT_TIMEOUT,
      ER_LOCK_DEADLOCK,     ER_OPTION_PREVENTS_STATEMENT, ER_QUERY_INTERRUPTED,
      ER_CONNECTION_KILLED, ER_ERROR_DURING_COMMIT,       mysql_client_was_silent};

  return (code >= CR_MIN_ERROR && code <= CR_MAX_ERROR) ||
         std::ranges::find(of_server, code) != of_server.end();
}

std::string_view help_for(unsigned code) {
  switch (code) {
    case ER_ACCESS_DENIED_ERROR:
      return "\nhelp: the password comes from PWC_MYSQL_PASSWORD, or from ?password-file=FILE";
    case ER_BAD_DB_ERROR:
      return "\nhelp: create the database; pwc creates its tables in it";
    case ER_TABLEACCESS_DENIED_ERROR:
      return "\nhelp: to read a store takes SELECT, to change it INSERT, UPDATE and DELETE, and to "
             "create or migrate it CREATE and ALTER";
    case ER_DATA_TOO_LONG:
      return "\nhelp: in MySQL, an id or the path of a step has at most 3,000 bytes";
    default:
      return "";
  }
}

// The password is the file's first line.
std::string read_password(const Server& server) {
  std::ifstream file(server.password_file);
  std::string line;
  if (!file || std::getline(file, line).bad()) {
    throw StoreError(fmt::format("{}: cannot read the password in {}: {}", server.name(),
                                 server.password_file, std::strerror(errno)));
  }

  line = std::string(support::without_byte_order_mark(line));
  if (line.ends_with('\r')) {
    line.pop_back();
  }
  return line;
}

const char* null_if_empty(const std::string& text) {
  return text.empty() ? nullptr : text.c_str();
}

void append_value(std::string& text, const SqlValue& value) {
  if (const auto* number = std::get_if<std::int64_t>(&value)) {
    text += std::to_string(*number);
  } else if (std::holds_alternative<std::monostate>(value)) {
    text += "NULL";
  } else {
    const auto* blob = std::get_if<Blob>(&value);
    const std::string_view bytes =
        blob != nullptr ? blob->bytes : std::get<std::string_view>(value);
    text.append("X'").append(absl::BytesToHexString({bytes.data(), bytes.size()})).append("'");
  }
}

}  // namespace

void Rows::Free::operator()(st_mysql_res* result) const {
  mysql_client().free_result(result);
}

bool Rows::next() {
  row_ = result_ ? mysql_client().fetch_row(result_.get()) : nullptr;
  lengths_ = row_ != nullptr ? mysql_client().fetch_lengths(result_.get()) : nullptr;
  return row_ != nullptr;
}

std::string Rows::bytes(int column) const {
  return row_[column] == nullptr ? "" : std::string(row_[column], lengths_[column]);
}

std::optional<std::int64_t> Rows::optional_integer(int column) const {
  if (row_[column] == nullptr) {
    return std::nullopt;
  }

  std::int64_t number = 0;
  std::from_chars(row_[column], row_[column] + lengths_[column], number);
  return number;
}

void append_sql(std::string& text, std::string_view sql, std::initializer_list<SqlValue> values) {
  for (const SqlValue& value : values) {
    const std::size_t mark = sql.find('?');
    text += sql.substr(0, mark);
    append_value(text, value);
    sql.remove_prefix(mark + 1);
  }
  text += sql;
}

Connection::Connection(Server server, Duration patience)
    : server_(std::move(server)), patience_(patience) {}

Connection::~Connection() {
  disconnect();
}

void Connection::begin_reading() {
  execute("START TRANSACTION READ ONLY, WITH CONSISTENT SNAPSHOT");
  is_in_transaction_ = true;
}

void Connection::begin_writing() {
  if (!lock_for_writing("FOR UPDATE")) {
    fail("the store is damaged: the table pwc_store is empty");
  }
}

bool Connection::try_begin_writing() {
  return lock_for_writing("FOR UPDATE SKIP LOCKED");
}

// Writers lock the one row of pwc_store. The transaction's snapshot is taken by its
// first plain read, so it has all that earlier writers have committed.
bool Connection::lock_for_writing(std::string_view manner) {
  is_in_transaction_ =
      execute(fmt::format(
                  "SET SESSION wait_timeout = {}; START TRANSACTION; SELECT 1 FROM pwc_store {}",
                  silent_writer_seconds, manner))
          .next();

  if (!is_in_transaction_) {
    rollback();
  }
  return is_in_transaction_;
}

void Connection::commit() {
  execute(fmt::format("COMMIT; {}", forget_silence));
  is_in_transaction_ = false;
}

void Connection::rollback() noexcept {
  is_in_transaction_ = false;

  try {
    if (handle_ != nullptr) {
      send(fmt::format("ROLLBACK; {}", forget_silence));
    }
  } catch (const std::exception&) {
    disconnect();
  }
}

Rows Connection::execute(const std::string& text) {
  if (handle_ == nullptr) {
    if (is_in_transaction_) {
      throw StoreUnavailable(server_.name() + ": the connection was lost in a transaction");
    }
    connect();
  }

  // The server would only hang up.
  if (text.size() >= max_statement_bytes_) {
    fail(fmt::format("a statement of {} bytes is over the server's max_allowed_packet; raise that",
                     text.size()));
  }
  return send(text);
}

Rows Connection::send(std::string_view text) {
  const MysqlClient& client = mysql_client();
  if (client.real_query(handle_, text.data(), text.size()) != 0) {
    fail_with_last_error();
  }

  Rows answer;
  for (int status = 0; status == 0;) {
    if (MYSQL_RES* result = client.store_result(handle_)) {
      answer = Rows(result);
    } else if (client.error_code(handle_) != 0) {
      fail_with_last_error();
    }
    matched_rows_ = static_cast<std::int64_t>(client.affected_rows(handle_));

    status = client.next_result(handle_);
    if (status > 0) {
      fail_with_last_error();
    }
  }
  return answer;
}

void Connection::connect() {
  const MysqlClient& client = mysql_client();
  const std::string password =
      server_.password_file.empty() ? server_.password : read_password(server_);

  handle_ = client.init(nullptr);
  if (handle_ == nullptr) {
    throw std::bad_alloc();
  }

  set_options();
  if (client.real_connect(handle_, null_if_empty(server_.host), null_if_empty(server_.user),
                          null_if_empty(password), server_.database.c_str(), server_.port,
                          null_if_empty(server_.socket),
                          CLIENT_FOUND_ROWS | CLIENT_MULTI_STATEMENTS) == nullptr) {
    fail_with_last_error();
  }

  // A job must neither speak as this process nor keep its locks alive.
  ::fcntl(client.get_socket(handle_), F_SETFD, FD_CLOEXEC);

  // MariaDB's versions began at 10.
  if (const auto version = client.get_server_version(handle_);
      version < 80'001 || (version >= 100'000 && version < 100'600)) {
    disconnect();
    fail("the server is too old: pwc needs MySQL 8 or MariaDB 10.6");
  }
  start_session();
}

void Connection::set_options() {
  const auto set = [this](mysql_option option, const void* value) {
    mysql_client().options(handle_, option, value);
  };

  const auto seconds =
      static_cast<unsigned>(std::chrono::ceil<std::chrono::seconds>(patience_).count());
  const unsigned connect_seconds = std::min(seconds, 10U);
  set(MYSQL_OPT_CONNECT_TIMEOUT, &connect_seconds);
  set(MYSQL_OPT_READ_TIMEOUT, &seconds);
  set(MYSQL_OPT_WRITE_TIMEOUT, &seconds);
  set(MYSQL_SET_CHARSET_NAME, "utf8mb4");

  const unsigned may_send_files = 0;
  set(MYSQL_OPT_LOCAL_INFILE, &may_send_files);

  // The client would take `localhost` for the usual socket, whatever the port.
  if (const unsigned tcp = MYSQL_PROTOCOL_TCP; server_.port != 0 && server_.socket.empty()) {
    set(MYSQL_OPT_PROTOCOL, &tcp);
  }

  if (const my_bool yes = 1; !server_.ssl_ca.empty()) {
    set(MYSQL_OPT_SSL_CA, server_.ssl_ca.c_str());
    set(MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &yes);
  }
  if (!server_.ssl_cert.empty()) {
    set(MYSQL_OPT_SSL_CERT, server_.ssl_cert.c_str());
    set(MYSQL_OPT_SSL_KEY, null_if_empty(server_.ssl_key));
  }
}

// Nothing is left to the server's defaults that the store relies on.
void Connection::start_session() {
  Rows limit = send(fmt::format(
      "SET SESSION sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION', autocommit = 1,"
      " completion_type = 0, sql_safe_updates = 0, innodb_lock_wait_timeout = {};"
      "SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ; SELECT @@max_allowed_packet",
      lock_wait_seconds));
  max_statement_bytes_ = limit.next() ? limit.integer(0) : SIZE_MAX;

  in_service_since_ = uptime();
  if (!std::exchange(was_connected_, true)) {
    Rows status = send("SHOW GLOBAL STATUS LIKE 'Uptime'");
    in_service_since_ -= std::chrono::seconds(status.next() ? status.integer(1) : 0);
  }
}

void Connection::fail_with_last_error() {
  const unsigned code = mysql_client().error_code(handle_);
  const std::string answer = mysql_client().error(handle_);
  const std::string problem =
      code == ER_LOCK_WAIT_TIMEOUT
          ? describe_lock_timeout()
          : fmt::format("cannot use the store: {}{}", answer, help_for(code));
  disconnect();

  if (was_connected_ && (code == ER_BAD_DB_ERROR || code == ER_NO_SUCH_TABLE)) {
    throw StoreLost(
        fmt::format("{}: the store, or a part of it, was dropped: {}", server_.name(), answer));
  }
  if (code == ER_TABLEACCESS_DENIED_ERROR) {
    throw RightMissing(fmt::format("{}: {}", server_.name(), problem));
  }
  if (may_pass(code)) {
    throw StoreUnavailable(fmt::format("{}: {}", server_.name(), problem));
  }
  fail(problem);
}

void Connection::fail(std::string_view problem) const {
  throw StoreError(fmt::format("{}: {}", server_.name(), problem));
}

void Connection::disconnect() noexcept {
  if (handle_ != nullptr) {
    mysql_client().close(std::exchange(handle_, nullptr));
  }
}

}  // namespace pwc::store
