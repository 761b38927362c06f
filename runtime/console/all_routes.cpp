#include "runtime/console/all_routes.h"

#include "runtime/console/access/gate.h"
#include "runtime/console/api/routes.h"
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

http::Response post_sign_in(const SignIn& sign_in, const api::Call& call) {
  const std::optional<std::string> token = sign_in(call.parameters.text("code").value_or(""));
  if (!token) {
    throw access::not_signed_in(
        "the sign-in link has been used, or is too old; take a token from the token file");
  }
  return api::json_response({{"token", *token}});
}

}  // namespace

api::Router make_router(SignIn sign_in) {
  api::Router router;
  api::add_all_routes(router);

  router.get("/metrics", {}, get_metrics).root = "";

  api::Route& health = router.get_live("/healthz", {}, get_health);
  health.root = "";
  health.role = access::Role::Nobody;

  router.get_live("/openapi.json", {}, get_description).role = access::Role::Nobody;

  api::Route& signing_in =
      router.post("/sign-in", {"code"}, std::bind_front(post_sign_in, std::move(sign_in)));
  signing_in.role = access::Role::Nobody;
  signing_in.max_body_bytes = 1024;
  return router;
}

}  // namespace pwc::console
