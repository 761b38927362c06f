#pragma once

#include <functional>
#include <optional>
#include <string>

#include "runtime/console/api/router.h"

namespace pwc::console {

// This gives the token for the code of a sign-in link, if the code is good.
using SignIn = std::function<std::optional<std::string>(const std::string& code)>;

// The router has the API's subjects, and the routes that are about the console itself or are for
// monitoring: /healthz, /metrics, the API's description, and signing in.
api::Router make_router(SignIn sign_in);

}  // namespace pwc::console
