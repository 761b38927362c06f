#include "runtime/console/api/router.h"

#include <optional>

#include <fmt/core.h>

#include "runtime/support/escapes.h"
#include "runtime/support/text.h"

namespace pwc::console::api {
namespace {

// The path is divided before it is decoded, so a value may hold slashes.
std::optional<PathValues> values_in_path(std::string_view path, std::string_view pattern) {
  if (path.ends_with('/')) {
    return std::nullopt;
  }

  PathValues values;
  while (!path.empty() && !pattern.empty()) {
    const std::string_view segment = support::take_until(path, "/");
    const std::string_view wanted = support::take_until(pattern, "/");

    if (wanted.starts_with('{') && !segment.empty()) {
      values.emplace(wanted.substr(1, wanted.size() - 2), support::percent_decoded(segment));
    } else if (segment != wanted) {
      return std::nullopt;
    }
  }
  return path.empty() && pattern.empty() ? std::optional(std::move(values)) : std::nullopt;
}

}  // namespace

operations::RunName Call::run() const {
  const std::optional<time::Day> date = parameters.date("date");
  return {path.at("id"), date ? time::DateRange{*date, *date} : store::all_dates};
}

http::Response json_response(const Json& body) {
  return {.headers = {{"content-type", "application/json"}},
          .body = support::to_json_text(body) + "\n"};
}

Route& Router::get(std::string path, Names query, Handler handler) {
  Route& route = get_live(std::move(path), std::move(query), std::move(handler));
  route.is_shared = true;
  return route;
}

Route& Router::get_live(std::string path, Names query, Handler handler) {
  return routes_.emplace_back(
      Route{"GET", std::move(path), std::move(query), std::move(handler), access::Role::ReadOnly});
}

Route& Router::post(std::string path, Names body, Handler handler) {
  return routes_.emplace_back(Route{"POST", std::move(path), std::move(body), std::move(handler)});
}

Router::Match Router::find(const http::Request& request) const {
  if (support::has_stray_percent(request.path)) {
    throw http::Error(400, "bad_path",
                      "the path has a `%` that two hexadecimal digits do not follow");
  }

  const Route* best = nullptr;
  const Route* of_other_method = nullptr;
  PathValues best_values;

  for (const Route& route : routes_) {
    std::optional<PathValues> values =
        values_in_path(request.path, std::string(route.root) + route.path);

    if (values && route.method != request.method) {
      of_other_method = &route;
    } else if (values && (best == nullptr || values->size() < best_values.size())) {
      best = &route;
      best_values = std::move(*values);
    }
  }

  if (best != nullptr) {
    return {*best, std::move(best_values)};
  }
  if (of_other_method != nullptr) {
    throw http::Error(405, "method_not_allowed",
                      fmt::format("this path takes {}", of_other_method->method),
                      {{"allow", of_other_method->method}});
  }
  throw http::Error(404, "no_such_path",
                    fmt::format("the API has no such path; {}/openapi.json describes it, and an id "
                                "in a path is percent-encoded",
                                prefix));
}

}  // namespace pwc::console::api
