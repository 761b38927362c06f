#include "runtime/console/api/routes.h"
#include "runtime/operations/common_zone.h"

namespace pwc::console::api {
namespace {

// The caller is signed in even while the store is missing or down.
Json session_zone(const operations::Context& context) {
  try {
    const std::optional<time::Zone> zone = operations::common_zone(context);
    return zone ? Json(zone->name()) : Json();
  } catch (const std::runtime_error&) {
    return {};
  }
}

http::Response get_session(const Call& call) {
  const store::Address& store = call.context.store;

  return json_response({{"user", call.caller.name},
                        {"role", access::name_of(call.caller.role)},
                        {"can_operate", call.caller.role == access::Role::Operator},
                        {"signed_in_by", call.caller.is_from_proxy ? "proxy" : "token"},
                        {"store", store.server ? store.server->name() : store.file.string()},
                        {"zone", session_zone(call.context)},
                        {"version", PWC_VERSION}});
}

}  // namespace

void add_session_routes(Router& router) {
  router.get_live("/session", {}, get_session);
}

}  // namespace pwc::console::api
