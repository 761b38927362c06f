#include "runtime/console/api/routes.h"

namespace pwc::console::api {

void add_all_routes(Router& router) {
  add_session_routes(router);
}

}  // namespace pwc::console::api
