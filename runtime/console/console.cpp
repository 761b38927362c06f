#include "runtime/console/console.h"

#include <ctime>

#include <fmt/core.h>

#include "runtime/console/api/errors.h"
#include "runtime/console/page/page.h"
#include "runtime/terminal/output.h"

namespace pwc::console {
namespace {

// What a MySQL server does for an answer is not seen here. The wait for it counts, up to this many
// times the console's own work, since more is likelier to be a lock or a busy host.
constexpr double max_server_cost_factor = 3;

load::Seconds processor_time_of_thread() {
  timespec time{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

bool is_of_route(std::string_view path) {
  return path == "/api" || path.starts_with("/api/") || path == "/metrics" || path == "/healthz";
}

api::Parameters parameters_of(const http::Request& request, const api::Route& route) {
  if (request.method == "GET") {
    return api::Parameters::of_query(request.query, route.parameters);
  }
  if (!request.query.empty()) {
    throw http::Error(400, "unknown_parameter",
                      "a POST takes its parameters as a JSON object in its body, not in the query");
  }
  return api::Parameters::of_body(request.body, route.parameters);
}

}  // namespace

http::Headers security_headers() {
  return {{"cache-control", "no-store"},
          {"content-security-policy",
           "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src "
           "'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
           "require-trusted-types-for 'script'"},
          {"cross-origin-resource-policy", "same-origin"},
          {"referrer-policy", "same-origin"},
          {"x-content-type-options", "nosniff"},
          {"x-frame-options", "DENY"}};
}

Console::Console(operations::Context context, const access::Gate& gate, const api::Router& router)
    : context_(std::move(context)), gate_(gate), router_(router) {
  for (const page::File& file : page::files()) {
    files_.try_emplace(std::string(file.path),
                       http::Response{.headers = {{"content-type", std::string(file.content_type)},
                                                  {"cache-control", "no-cache"}},
                                      .body = std::string(file.text)});
  }
}

http::Admission Console::admit(const http::Request& head) {
  gate_.check_site(head);
  return is_of_route(head.path) ? admit_to_route(head) : admit_to_page(head);
}

http::Response Console::refuse(const std::exception& error) {
  http::Response response = api::error_response(error);
  if (response.status == 500) {
    terminal::print_message(fmt::format("pwc-console: a request has failed: {}", error.what()));
  }
  return response;
}

// The page holds nothing of the store, and it is what asks for the token. It knows its own views,
// so any address that may be one gets it.
http::Admission Console::admit_to_page(const http::Request& head) const {
  if (head.method != "GET") {
    throw http::Error(405, "method_not_allowed", fmt::format("the API is under {}", api::prefix),
                      {{"allow", "GET"}});
  }

  const auto file = files_.find(head.path.starts_with("/assets/") ? head.path : "/index.html");
  if (file == files_.end()) {
    throw http::Error(404, "no_such_path", "the page has no such file");
  }
  return {[file](const http::Request& request) { return file->second.for_request(request); }};
}

http::Admission Console::admit_to_route(const http::Request& head) {
  // A stranger is told to sign in, whatever else is wrong.
  const api::Router::Match match = [&] {
    try {
      return router_.find(head);
    } catch (const http::Error&) {
      gate_.identify(head);
      throw;
    }
  }();

  const access::Identity caller =
      match.route.role == access::Role::Nobody ? access::Identity() : gate_.identify(head);
  if (caller.role < match.route.role) {
    throw http::Error(403, "read_only",
                      fmt::format("{} is read-only, and this needs an operator", caller.name));
  }

  return {std::bind_front(&Console::answer, this, Ticket{match, caller}),
          head.method == "GET" ? 0 : match.route.max_body_bytes};
}

http::Response Console::answer(const Ticket& ticket, const http::Request& request) {
  const api::Route& route = ticket.match.route;

  // These never read the store, so they are answered however busy it is.
  if (route.role == access::Role::Nobody) {
    return route.handler(call_of(ticket, request));
  }

  const std::string caller = request.peer + " " + ticket.caller.name;
  const load::Turns::Turn place(requests_, caller);

  if (route.is_shared) {
    return shared_answers_.answer(request, [&] {
      const load::Turns::Turn turn(views_, caller);
      return compute(route, call_of(ticket, request));
    });
  }

  if (route.method == "GET") {
    const load::Turns::Turn turn(live_reads_, caller);
    http::Response response = route.handler(call_of(ticket, request));
    return response.stream ? response
                           : http::PreparedResponse(std::move(response)).for_request(request);
  }

  // A POST that any role may make changes nothing, as a simulation does.
  const bool may_change = route.role == access::Role::Operator;
  const load::Turns::Turn turn(may_change ? changes_ : views_, caller);

  const api::Call call = call_of(ticket, request);
  http::Response response = compute(route, call).response;

  // Even a change that has failed may have been made, in whole or in part.
  if (may_change && call.parameters.json("dry_run") != true) {
    shared_answers_.outdate_all();
  }
  return response;
}

// A parsed body is several times as large as its text, so this waits for the request's turn.
api::Call Console::call_of(const Ticket& ticket, const http::Request& request) const {
  const auto& [match, caller] = ticket;

  api::Call call{context_, caller, match.values, parameters_of(request, match.route)};
  call.context.actor = {caller.name, caller.is_from_proxy ? "" : request.peer};
  return call;
}

load::SharedAnswers::Computed Console::compute(const api::Route& route, const api::Call& call) {
  const auto begun = std::chrono::steady_clock::now();
  const load::Seconds used_before = processor_time_of_thread();

  http::Response response;
  try {
    response = route.handler(call);
  } catch (const std::exception& error) {
    response = refuse(error);
  }

  const load::Seconds used = processor_time_of_thread() - used_before;
  const load::Seconds passed = std::chrono::steady_clock::now() - begun;
  return {std::move(response),
          context_.store.server ? std::min(passed, used * max_server_cost_factor) : used};
}

}  // namespace pwc::console
