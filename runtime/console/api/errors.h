#pragma once

#include <exception>

#include "runtime/console/http/message.h"
#include "runtime/support/json.h"

namespace pwc::console::api {

// The body is `{"error": {"code", "message"}}`, with `run` and `similar` where the error has them.
// An error that no layer has foreseen has the status 500. A handler whose refusal has more to say
// returns this, with more members for `error`.
http::Response error_response(const std::exception& error,
                              const support::Json& more = support::Json::object());

}  // namespace pwc::console::api
