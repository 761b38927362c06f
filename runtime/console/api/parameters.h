// A GET has its parameters in the query, and a POST has them in a JSON object. Handlers read both
// alike. Whatever is unknown or malformed is thrown as an http::Error that names the parameter.

#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/operations/run_selection.h"
#include "runtime/support/json.h"

namespace pwc::console::api {

using support::Json;

// A route declares the names of its parameters, so that others are refused before anything is done.
struct Names {
  Names(std::initializer_list<std::string_view> names = {}) : all(names) {}

  std::vector<std::string_view> all;
};

Names operator+(Names first, const Names& second);

// `Parameters::selection` reads these.
inline const Names selection_in_query{"id", "job", "dates", "filter", "state"};
inline const Names selection_in_body{"ids", "jobs", "dates", "filter", "states"};

// The problem goes on from the parameter's name, as in "must be a date".
[[noreturn]] void refuse_parameter(std::string_view name, std::string_view problem);

// A parameter that is absent, or null, gives nothing.
class Parameters {
 public:
  static Parameters of_query(std::string_view query, const Names& known);

  // The empty body is the empty object.
  static Parameters of_body(std::string_view body, const Names& known);

  bool has(std::string_view name) const;

  std::optional<std::string> text(std::string_view name) const;

  // The empty text is refused too.
  std::string required_text(std::string_view name) const;

  // A query repeats the name, and a body has an array.
  std::vector<std::string> texts(std::string_view name) const;

  // The first of the choices is the default.
  std::string choice(std::string_view name, const std::vector<std::string_view>& choices) const;

  // It is `true` or `false`.
  bool flag(std::string_view name, bool usual = false) const;

  std::optional<std::int64_t> integer(std::string_view name, std::int64_t least,
                                      std::int64_t most) const;

  // These are YYYY-MM-DD, and that or FROM,TO.
  std::optional<time::Day> date(std::string_view name) const;
  std::optional<time::DateRange> dates(std::string_view name) const;

  // Each text may hold several, with commas between them.
  std::vector<store::State> states(std::string_view name) const;

  // A part that is given but empty is refused, since it would widen the selection.
  operations::RunSelection selection() const;

  // This is for a part of a body that has a shape of its own. It is null if absent.
  const Json& json(std::string_view name) const;

 private:
  Parameters(Json values, bool is_query);

  // A query's values are arrays of texts.
  Json values_;
  bool is_query_;
};

}  // namespace pwc::console::api
