// The server gives each connection a thread of libmicrohttpd's, so a slow one holds up no other.

#pragma once

#include <chrono>
#include <cstddef>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "runtime/console/http/endpoint.h"
#include "runtime/console/http/message.h"

namespace pwc::console::http {

// A request is admitted by its head alone, so no body is kept for a stranger.
struct Admission {
  std::function<Response(const Request&)> answer;
  std::size_t max_body_bytes = 0;
};

// Many threads call a service at once.
class Service {
 public:
  virtual ~Service() = default;

  virtual Admission admit(const Request& head) = 0;

  // The error is the server's own, or was thrown by `admit` or an answer.
  virtual Response refuse(const std::exception& error) = 0;
};

// Both are in PEM.
struct Tls {
  std::string certificates;
  std::string key;
};

struct ServerSettings {
  // The host is an IP address. The port 0 stands for any that is free.
  Endpoint listen;

  std::optional<Tls> tls;

  // A client has so long for a request's head, as long for its body, and as long to read an answer.
  std::chrono::seconds patience{30};

  // Every response gets those of these that it lacks.
  Headers headers;
};

class Server {
 public:
  // It serves from now on. A fault is thrown as a std::runtime_error.
  Server(ServerSettings settings, Service& service);

  // The requests that are at work are answered first.
  ~Server();

  const Origin& origin() const { return origin_; }

 private:
  class Daemon;

  Origin origin_;
  std::unique_ptr<Daemon> daemon_;
};

}  // namespace pwc::console::http
