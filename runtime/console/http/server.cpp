#include "runtime/console/http/server.h"

#include <cerrno>
#include <system_error>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <fmt/core.h>
#include <microhttpd.h>
#include <netdb.h>

#include "runtime/console/http/connections.h"
#include "runtime/support/descriptor.h"
#include "runtime/support/text.h"

namespace pwc::console::http {
namespace {

// A request's line and headers have to fit into this.
constexpr std::size_t bytes_for_each_connection = 64 << 10;

// A client that is still sending may miss an answer, so so much of a refused body is read first.
constexpr std::size_t max_discarded_bytes = 32 << 20;

// Connections that have been cut count until their threads have ended.
constexpr std::size_t max_threads = Connections::max_count + 256;

constexpr std::size_t stream_block_bytes = 32 << 10;
constexpr const char* tls_priorities = "NORMAL:-VERS-TLS1.0:-VERS-TLS1.1";

support::Descriptor listening_socket(const Endpoint& endpoint) {
  const std::string failure = "cannot listen on " + endpoint.text();

  addrinfo wanted{};
  wanted.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV;
  wanted.ai_socktype = SOCK_STREAM;

  addrinfo* found = nullptr;
  const std::string port = std::to_string(endpoint.port.value_or(0));
  if (const int error = ::getaddrinfo(endpoint.host.c_str(), port.c_str(), &wanted, &found)) {
    throw std::runtime_error(failure + ": " + ::gai_strerror(error));
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> address(found, ::freeaddrinfo);

  // A restart must not have to wait for the last connections to leave the port.
  const int reuses = 1;
  support::Descriptor socket(::socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0));

  if (!socket.is_open() ||
      ::setsockopt(socket.number(), SOL_SOCKET, SO_REUSEADDR, &reuses, sizeof reuses) != 0 ||
      ::bind(socket.number(), found->ai_addr, found->ai_addrlen) != 0 ||
      ::listen(socket.number(), SOMAXCONN) != 0) {
    throw std::system_error(errno, std::generic_category(), failure);
  }
  return socket;
}

int socket_of(MHD_Connection* connection) {
  return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

MHD_Result add_request_header(void* all, MHD_ValueKind /*kind*/, const char* name,
                              const char* value) {
  std::string& joined = (*static_cast<Headers*>(all))[absl::AsciiStrToLower(name)];
  joined += joined.empty() ? "" : ", ";
  joined += support::trimmed(value == nullptr ? "" : value);
  return MHD_YES;
}

void read_head(MHD_Connection* connection, std::string_view method, Request& request) {
  const auto* peer = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS);

  request.method = method == "HEAD" ? "GET" : method;
  request.peer = endpoint_of(*peer->client_addr).host;
  request.local = local_endpoint_of(socket_of(connection)).host;
  MHD_get_connection_values(connection, MHD_HEADER_KIND, add_request_header, &request.headers);
}

Error body_too_large(std::size_t limit) {
  return {413, "body_too_large", fmt::format("the body may have {} bytes at most", limit)};
}

// An exchange lasts from a request's first line to the end of its response.
struct Exchange {
  Request request;
  bool has_head = false;

  // One of these is set once the head is there.
  Admission admission;
  std::optional<Response> refusal;

  std::size_t received_bytes = 0;
};

// The library reads a response's body from this, a block at a time.
struct Outflow {
  Connections& connections;
  int socket;
  std::function<std::string()> next_piece;

  std::string piece;
  std::size_t offset = 0;

  ssize_t read(char* block, std::size_t size) noexcept {
    if (offset == piece.size()) {
      try {
        piece = next_piece();
      } catch (const std::exception&) {
        return MHD_CONTENT_READER_END_WITH_ERROR;
      }
      offset = 0;
      connections.advance(socket, piece.size());
    }

    const std::size_t copied = piece.copy(block, size, offset);
    offset += copied;
    return copied == 0 ? MHD_CONTENT_READER_END_OF_STREAM : static_cast<ssize_t>(copied);
  }
};

}  // namespace

class Server::Daemon {
 public:
  Daemon(ServerSettings settings, Service& service, int listener)
      : settings_(std::move(settings)), service_(service), connections_(settings_.patience) {
    // The library closes the socket that it is given.
    std::vector<MHD_OptionItem> options{
        {MHD_OPTION_LISTEN_SOCKET, ::fcntl(listener, F_DUPFD_CLOEXEC, 0), nullptr},
        {MHD_OPTION_CONNECTION_LIMIT, max_threads, nullptr},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, bytes_for_each_connection, nullptr}};
    unsigned flags = MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC;

    if (settings_.tls) {
      flags |= MHD_USE_TLS;
      options.push_back({MHD_OPTION_HTTPS_MEM_CERT, 0, settings_.tls->certificates.data()});
      options.push_back({MHD_OPTION_HTTPS_MEM_KEY, 0, settings_.tls->key.data()});
      options.push_back({MHD_OPTION_HTTPS_PRIORITIES, 0, const_cast<char*>(tls_priorities)});
    }
    options.push_back({MHD_OPTION_END, 0, nullptr});

    daemon_ = MHD_start_daemon(flags, 0, nullptr, nullptr, on_request, this,         //
                               MHD_OPTION_NOTIFY_CONNECTION, on_connection, this,    //
                               MHD_OPTION_URI_LOG_CALLBACK, on_first_line, nullptr,  //
                               MHD_OPTION_NOTIFY_COMPLETED, on_end, this,            //
                               MHD_OPTION_ARRAY, options.data(), MHD_OPTION_END);
    if (daemon_ == nullptr) {
      throw std::runtime_error(
          settings_.tls ? "cannot serve TLS: the certificate and the key must be in PEM and belong "
                          "together, and the key must have no passphrase"
                        : "cannot start the HTTP server");
    }
  }

  Daemon(const Daemon&) = delete;
  Daemon& operator=(const Daemon&) = delete;

  ~Daemon() {
    connections_.drain();
    MHD_stop_daemon(daemon_);
  }

 private:
  static void on_connection(void* self, MHD_Connection* connection, void** /*state*/,
                            MHD_ConnectionNotificationCode event) {
    Connections& connections = static_cast<Daemon*>(self)->connections_;
    if (event == MHD_CONNECTION_NOTIFY_STARTED) {
      connections.add(socket_of(connection));
    } else {
      connections.remove(socket_of(connection));
    }
  }

  // Only here is the target still as it was sent.
  static void* on_first_line(void* /*self*/, const char* target, MHD_Connection* /*connection*/) {
    std::string_view rest = target == nullptr ? "" : target;

    auto exchange = std::make_unique<Exchange>();
    exchange->request.path = support::take_until(rest, "?");
    exchange->request.query = rest;
    return exchange.release();
  }

  // This is called for the head, for each piece of the body, and then once with no piece.
  static MHD_Result on_request(void* self, MHD_Connection* connection, const char* /*path*/,
                               const char* method, const char* /*version*/, const char* piece,
                               std::size_t* size, void** state) {
    Daemon& daemon = *static_cast<Daemon*>(self);
    Exchange& exchange = *static_cast<Exchange*>(*state);

    try {
      if (!std::exchange(exchange.has_head, true)) {
        read_head(connection, method, exchange.request);
        return daemon.take_head(connection, exchange);
      }
      if (*size > 0) {
        return daemon.take_piece(exchange, {piece, std::exchange(*size, 0)});
      }

      return daemon.send(connection, daemon.answer(socket_of(connection), exchange));
    } catch (const std::exception&) {
      return MHD_NO;
    }
  }

  static void on_end(void* self, MHD_Connection* connection, void** state,
                     MHD_RequestTerminationCode /*reason*/) {
    delete static_cast<Exchange*>(std::exchange(*state, nullptr));
    static_cast<Daemon*>(self)->connections_.await_request(socket_of(connection));
  }

  MHD_Result take_head(MHD_Connection* connection, Exchange& exchange) {
    const Request& head = exchange.request;

    std::size_t length = 0;
    const bool has_length = absl::SimpleAtoi(std::string(head.header("content-length")), &length);
    const bool is_chunked = head.headers.contains("transfer-encoding");

    try {
      exchange.admission = service_.admit(head);

      const std::size_t limit = exchange.admission.max_body_bytes;
      if (has_length && length > limit) {
        throw body_too_large(limit);
      }
      connections_.await_transfer(socket_of(connection), is_chunked ? limit : length);
    } catch (const std::exception& error) {
      exchange.refusal = service_.refuse(error);
    }

    const bool spares_body = length > max_discarded_bytes || head.headers.contains("expect");
    return exchange.refusal && spares_body ? send(connection, *exchange.refusal) : MHD_YES;
  }

  MHD_Result take_piece(Exchange& exchange, std::string_view piece) {
    const std::size_t limit = exchange.admission.max_body_bytes;
    exchange.received_bytes += piece.size();

    if (!exchange.refusal && exchange.received_bytes > limit) {
      exchange.refusal = service_.refuse(body_too_large(limit));
    }
    if (exchange.refusal) {
      return exchange.received_bytes > max_discarded_bytes ? MHD_NO : MHD_YES;
    }

    exchange.request.body += piece;
    return MHD_YES;
  }

  Response answer(int socket, Exchange& exchange) {
    if (exchange.refusal) {
      return *exchange.refusal;
    }

    try {
      const Request request = std::move(exchange.request);
      if (!connections_.try_to_hold(socket, request.body.size())) {
        throw too_busy();
      }
      return exchange.admission.answer(request);
    } catch (const std::exception& error) {
      return service_.refuse(error);
    }
  }

  MHD_Result send(MHD_Connection* connection, Response response) {
    const std::unique_ptr<MHD_Response, void (*)(MHD_Response*)> reply(
        reply_with_body(socket_of(connection), response), MHD_destroy_response);
    if (!reply) {
      return MHD_NO;
    }

    response.headers.insert(settings_.headers.begin(), settings_.headers.end());
    for (const auto& [name, value] : response.headers) {
      MHD_add_response_header(reply.get(), name.c_str(), value.c_str());
    }
    return MHD_queue_response(connection, static_cast<unsigned>(response.status), reply.get());
  }

  MHD_Response* reply_with_body(int socket, Response& response) {
    if (!response.stream) {
      connections_.await_transfer(socket, response.body.size());
      return MHD_create_response_from_buffer(response.body.size(), response.body.data(),
                                             MHD_RESPMEM_MUST_COPY);
    }

    connections_.await_download(socket);
    return MHD_create_response_from_callback(
        MHD_SIZE_UNKNOWN, stream_block_bytes,
        [](void* outflow, std::uint64_t /*position*/, char* block, std::size_t size) {
          return static_cast<Outflow*>(outflow)->read(block, size);
        },
        new Outflow{connections_, socket, std::move(response.stream)},
        [](void* outflow) { delete static_cast<Outflow*>(outflow); });
  }

  ServerSettings settings_;
  Service& service_;
  Connections connections_;
  MHD_Daemon* daemon_ = nullptr;
};

Server::Server(ServerSettings settings, Service& service) {
  const support::Descriptor listener = listening_socket(settings.listen);

  origin_ = {settings.tls.has_value(), local_endpoint_of(listener.number())};
  daemon_ = std::make_unique<Daemon>(std::move(settings), service, listener.number());
}

Server::~Server() = default;

}  // namespace pwc::console::http
