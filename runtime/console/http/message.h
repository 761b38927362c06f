// Requests and responses are plain data, so only the server knows the HTTP library.

#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace pwc::console::http {

// The names are in lower case.
using Headers = std::map<std::string, std::string, std::less<>>;

struct Request {
  // A HEAD is given as a GET, and the server leaves out the response's body.
  std::string method;

  // Both are as they were sent, with their `%XX`.
  std::string path;
  std::string query;

  // The values of a header that was sent twice are joined by a comma.
  Headers headers;

  std::string body;

  // These are the IP addresses of the connection's ends.
  std::string peer;
  std::string local;

  // The value is empty if the header was not sent.
  std::string_view header(std::string_view name) const {
    const auto found = headers.find(name);
    return found == headers.end() ? std::string_view() : found->second;
  }
};

struct Response {
  int status = 200;
  Headers headers;
  std::string body;

  // A long body is given by this instead, a piece at each call, until an empty one. It is called
  // after the handler has returned and at the client's pace, so it must not hold the store open.
  // If it throws, the connection is cut, and the client knows that the body is not whole.
  std::function<std::string()> stream;
};

// A request is refused by throwing this. The code is for programs, and is in snake_case.
class Error : public std::runtime_error {
 public:
  Error(int status, std::string code, const std::string& message, Headers headers = {})
      : std::runtime_error(message),
        status(status),
        code(std::move(code)),
        headers(std::move(headers)) {}

  int status;
  std::string code;
  Headers headers;
};

inline Error too_busy() {
  return {503, "busy", "the console has too many requests; try again", {{"retry-after", "2"}}};
}

}  // namespace pwc::console::http
