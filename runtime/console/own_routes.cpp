#include "runtime/console/own_routes.h"

#include "runtime/console/access/gate.h"
#include "runtime/console/page/page.h"
#include "runtime/report/prometheus.h"

namespace pwc::console {
namespace {

// It says nothing of the store, since restarting the console would not mend that.
http::Response get_health(const api::Call& /*call*/) {
  return {.headers = {{"content-type", "text/plain"}}, .body = "ok\n"};
}

http::Response get_metrics(const api::Call& call) {
  return {.headers = {{"content-type", "text/plain; version=0.0.4; charset=utf-8"}},
          .body = report::prometheus_text(operations::metrics(call.context))};
}

http::Response get_description(const api::Call& /*call*/) {
  return {.headers = {{"content-type", "application/json"}},
          .body = std::string(page::openapi_json())};
}

}  // namespace

void add_own_routes(api::Router& router, access::SignInCode& code, access::TokenFile& tokens) {
  router.get("/metrics", {}, get_metrics).root = "";

  api::Route& health = router.get_live("/healthz", {}, get_health);
  health.root = "";
  health.role = access::Role::Nobody;

  router.get_live("/openapi.json", {}, get_description).role = access::Role::Nobody;

  api::Route& sign_in = router.post("/sign-in", {"code"}, [&](const api::Call& call) {
    if (!code.redeem(call.parameters.text("code").value_or(""))) {
      throw access::not_signed_in(
          "the sign-in link has been used, or is too old; take a token from the token file");
    }
    return api::json_response({{"token", tokens.first_token()}});
  });
  sign_in.role = access::Role::Nobody;
  sign_in.max_body_bytes = 1024;
}

}  // namespace pwc::console
