#pragma once

#include <mutex>
#include <string>

#include "runtime/console/http/message.h"

namespace pwc::console::http {

// A response to a GET is tagged and compressed once, for however many requests on whatever threads.
class PreparedResponse {
 public:
  // The response is no stream.
  explicit PreparedResponse(Response response);

  // The result is 304 for a client that has this already, and is compressed for one that takes it.
  Response for_request(const Request& request) const;

  bool is_success() const { return response_.status == 200; }

  std::size_t bytes() const { return response_.body.size(); }

 private:
  Response response_;
  std::string tag_;

  mutable std::once_flag compressing_;
  mutable std::string compressed_;
};

}  // namespace pwc::console::http
