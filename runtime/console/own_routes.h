#pragma once

#include "runtime/console/access/sign_in_code.h"
#include "runtime/console/access/token_file.h"
#include "runtime/console/api/router.h"

namespace pwc::console {

// These are about the console itself, or are for monitoring: /healthz, /metrics, the API's
// description, and signing in. The code and the tokens must outlive the router.
void add_own_routes(api::Router& router, access::SignInCode& code, access::TokenFile& tokens);

}  // namespace pwc::console
