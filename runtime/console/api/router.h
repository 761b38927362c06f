// The router finds the handler of a request. A handler reads its parameters, calls an operation and
// makes JSON of the result. Handlers run on many threads at once, and refuse by throwing.

#pragma once

#include <deque>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "runtime/console/access/identity.h"
#include "runtime/console/api/parameters.h"
#include "runtime/console/http/message.h"
#include "runtime/operations/context.h"

namespace pwc::console::api {

inline constexpr std::string_view prefix = "/api/v1";

// These are the values of a path's `{NAME}` segments, decoded.
using PathValues = std::map<std::string, std::string>;

struct Call {
  // Its actor is the caller.
  operations::Context context;

  access::Identity caller;
  PathValues path;
  Parameters parameters;

  // This is the run of the path's `{id}`. The parameter `date` says which, if several have that id.
  operations::RunName run() const;
};

using Handler = std::function<http::Response(const Call&)>;

http::Response json_response(const Json& body);

struct Route {
  std::string method;

  // It follows the root, and is written as in the OpenAPI file: `/runs/{id}`.
  std::string path;

  Names parameters;
  Handler handler;
  access::Role role = access::Role::Operator;

  // A shared answer goes to all who ask the same, so it must not depend on the caller. A poll may
  // get one that is some seconds old.
  bool is_shared = false;

  std::size_t max_body_bytes = 1 << 20;
  std::string_view root = prefix;
};

class Router {
 public:
  // Any role may call these. The answers of the second are never shared, so it is for what is cheap
  // and must be live, for streams, and for what depends on the caller.
  Route& get(std::string path, Names query, Handler handler);
  Route& get_live(std::string path, Names query, Handler handler);

  // Only an operator may call this. If it changes nothing, the route's role may be lowered.
  Route& post(std::string path, Names body, Handler handler);

  struct Match {
    const Route& route;
    PathValues values;
  };

  // Of several routes that fit, that with the fewest `{NAME}` segments is meant.
  Match find(const http::Request& request) const;

  const std::deque<Route>& routes() const { return routes_; }

 private:
  std::deque<Route> routes_;
};

}  // namespace pwc::console::api
