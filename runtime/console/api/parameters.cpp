#include "runtime/console/api/parameters.h"

#include <algorithm>
#include <charconv>

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "runtime/console/http/message.h"
#include "runtime/support/escapes.h"
#include "runtime/support/text.h"
#include "runtime/support/utf8.h"

namespace pwc::console::api {
namespace {

std::string decoded_query_part(std::string_view text) {
  if (support::has_stray_percent(text)) {
    throw http::Error(400, "bad_parameter",
                      "the query has a `%` that two hexadecimal digits do not follow");
  }
  return support::percent_decoded(absl::StrReplaceAll(std::string(text), {{"+", " "}}));
}

void require_known_name(const std::string& name, const Names& known) {
  if (std::ranges::find(known.all, name) != known.all.end()) {
    return;
  }

  throw http::Error(
      400, "unknown_parameter",
      fmt::format("there is no parameter `{}` here; {}", support::shortened(name, 100),
                  known.all.empty() ? "this takes none"
                                    : fmt::format("this takes {}", fmt::join(known.all, ", "))));
}

// The parser looks at all of an object's members for each that it adds, and at all of an array's
// items after each object in it. Of two members with one name, it would silently keep the last.
Json parsed_body(std::string_view body) {
  using Event = Json::parse_event_t;

  constexpr int max_containers = 32;
  constexpr std::size_t max_members = 64;
  constexpr int max_values = 200'000;

  int containers = 0;
  int values = 0;
  std::vector<std::vector<std::string>> names;

  const auto check = [&](int /*depth*/, Event event, const Json& parsed) {
    containers += event == Event::object_start || event == Event::array_start ? 1 : 0;

    if (event == Event::object_start) {
      names.emplace_back();
    } else if (event == Event::object_end) {
      names.pop_back();
    } else if (event == Event::key) {
      const auto& name = parsed.get_ref<const std::string&>();
      if (std::ranges::find(names.back(), name) != names.back().end()) {
        refuse_parameter(support::shortened(name, 100), "is given twice");
      }
      names.back().push_back(name);
    }

    if (containers > max_containers || ++values > max_values ||
        (!names.empty() && names.back().size() > max_members)) {
      throw http::Error(400, "bad_body", "the body has too many objects, arrays or values");
    }
    return true;
  };

  try {
    return Json::parse(body, check);
  } catch (const Json::parse_error& error) {
    throw http::Error(400, "bad_body", fmt::format("the body is not JSON at byte {}", error.byte));
  } catch (const Json::out_of_range&) {
    throw http::Error(400, "bad_body", "the body has a number that is too large");
  }
}

}  // namespace

Names operator+(Names first, const Names& second) {
  first.all.insert(first.all.end(), second.all.begin(), second.all.end());
  return first;
}

void refuse_parameter(std::string_view name, std::string_view problem) {
  throw http::Error(400, "bad_parameter", fmt::format("`{}` {}", name, problem));
}

Parameters::Parameters(Json values, bool is_query)
    : values_(std::move(values)), is_query_(is_query) {}

Parameters Parameters::of_query(std::string_view query, const Names& known) {
  Json values = Json::object();

  while (!query.empty()) {
    std::string_view value = support::take_until(query, "&");
    if (!value.empty()) {
      const std::string name = decoded_query_part(support::take_until(value, "="));
      require_known_name(name, known);
      values[name].push_back(decoded_query_part(value));
    }
  }
  return {std::move(values), /*is_query=*/true};
}

Parameters Parameters::of_body(std::string_view body, const Names& known) {
  Json values = support::trimmed(body).empty() ? Json::object() : parsed_body(body);
  if (!values.is_object()) {
    throw http::Error(400, "bad_body", "the body must be a JSON object");
  }

  for (const auto& member : values.items()) {
    require_known_name(member.key(), known);
  }
  return {std::move(values), /*is_query=*/false};
}

const Json& Parameters::json(std::string_view name) const {
  static const Json absent;

  const auto found = values_.find(std::string(name));
  return found == values_.end() ? absent : *found;
}

bool Parameters::has(std::string_view name) const {
  return !json(name).is_null();
}

std::optional<std::string> Parameters::text(std::string_view name) const {
  const Json& value = json(name);
  if (value.is_null()) {
    return std::nullopt;
  }

  if (is_query_ && value.size() > 1) {
    refuse_parameter(name, "is given twice");
  }
  if (!is_query_ && !value.is_string()) {
    refuse_parameter(name, "must be a string");
  }
  return (is_query_ ? value.front() : value).get<std::string>();
}

std::string Parameters::required_text(std::string_view name) const {
  std::string value = text(name).value_or("");
  if (value.empty()) {
    refuse_parameter(name, "must be given, and not be empty");
  }
  return value;
}

std::vector<std::string> Parameters::texts(std::string_view name) const {
  const Json& value = json(name);
  if (value.is_null()) {
    return {};
  }

  const auto is_text = [](const Json& item) { return item.is_string(); };
  if (!value.is_array() || !std::all_of(value.begin(), value.end(), is_text)) {
    refuse_parameter(name, "must be an array of strings");
  }
  return value.get<std::vector<std::string>>();
}

std::string Parameters::choice(std::string_view name,
                               const std::vector<std::string_view>& choices) const {
  std::string value = text(name).value_or(std::string(choices.front()));
  if (std::ranges::find(choices, value) == choices.end()) {
    refuse_parameter(name, fmt::format("must be one of {}", fmt::join(choices, ", ")));
  }
  return value;
}

bool Parameters::flag(std::string_view name, bool usual) const {
  if (!has(name)) {
    return usual;
  }
  if (is_query_) {
    return choice(name, {"true", "false"}) == "true";
  }

  if (!json(name).is_boolean()) {
    refuse_parameter(name, "must be true or false");
  }
  return json(name).get<bool>();
}

std::optional<std::int64_t> Parameters::integer(std::string_view name, std::int64_t least,
                                                std::int64_t most) const {
  if (!has(name)) {
    return std::nullopt;
  }

  const std::string digits = is_query_ ? *text(name) : support::to_json_text(json(name));
  const char* const last = digits.data() + digits.size();

  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(digits.data(), last, number);
  if (error != std::errc() || end != last || number < least || number > most) {
    refuse_parameter(name, fmt::format("must be a whole number from {} to {}", least, most));
  }
  return number;
}

std::optional<time::Day> Parameters::date(std::string_view name) const {
  if (!has(name)) {
    return std::nullopt;
  }

  const std::optional<time::Day> day = time::parse_date(*text(name));
  if (!day) {
    refuse_parameter(name, "must be a date: write YYYY-MM-DD");
  }
  return day;
}

std::optional<time::DateRange> Parameters::dates(std::string_view name) const {
  if (!has(name)) {
    return std::nullopt;
  }

  const std::optional<time::DateRange> range = time::parse_dates(*text(name));
  if (!range) {
    refuse_parameter(name, "must be a date or a range: write YYYY-MM-DD or FROM,TO");
  }
  return range;
}

std::vector<store::State> Parameters::states(std::string_view name) const {
  std::vector<store::State> states;

  for (const std::string& list : texts(name)) {
    for (const std::string& word : std::vector<std::string>(absl::StrSplit(list, ','))) {
      const std::optional<store::State> state = store::parse_state(word);
      if (!state) {
        refuse_parameter(name, fmt::format("must be of {}", fmt::join(store::state_names, ", ")));
      }
      states.push_back(*state);
    }
  }
  return states;
}

operations::RunSelection Parameters::selection() const {
  const std::string_view ids_name = is_query_ ? "id" : "ids";
  const std::string_view jobs_name = is_query_ ? "job" : "jobs";
  const std::string_view states_name = is_query_ ? "state" : "states";

  operations::RunSelection runs{.ids = texts(ids_name),
                                .dates = dates("dates"),
                                .filter = text("filter").value_or(""),
                                .states = states(states_name),
                                .jobs = texts(jobs_name)};

  for (const auto& [name, is_empty] : {std::pair{ids_name, runs.ids.empty()},
                                       {jobs_name, runs.jobs.empty()},
                                       {states_name, runs.states.empty()},
                                       {"filter", runs.filter.empty()}}) {
    if (is_empty && has(name)) {
      refuse_parameter(name, "is empty; leave it out if it is not to narrow the selection");
    }
  }
  return runs;
}

}  // namespace pwc::console::api
