#include "tests/parity/cases.h"

#include <filesystem>

#include <toml++/toml.h>

#include "runtime/time/civil.h"

namespace pwc::parity {
namespace {

time::Day day_of(const toml::date& date) {
  return time::first_of_month(date.year, date.month) + date.day - 1;
}

time::Instant seconds_of(const toml::date_time& written) {
  const int offset = written.offset ? written.offset->minutes : 0;
  return day_of(written.date) * time::seconds_per_day + written.time.hour * time::seconds_per_hour +
         (written.time.minute - offset) * time::seconds_per_minute + written.time.second;
}

Json to_json(const toml::node& node) {
  Json json;

  switch (node.type()) {
    case toml::node_type::array:
      json = Json::array();
      for (const toml::node& item : *node.as_array()) {
        json.push_back(to_json(item));
      }
      return json;
    case toml::node_type::table:
      json = Json::object();
      for (const auto& [key, item] : *node.as_table()) {
        json[std::string(key)] = to_json(item);
      }
      return json;
    case toml::node_type::date:
      return day_of(node.ref<toml::date>());
    case toml::node_type::date_time:
      return seconds_of(node.ref<toml::date_time>());
    case toml::node_type::boolean:
      return node.ref<bool>();
    case toml::node_type::integer:
      return node.ref<std::int64_t>();
    default:
      return node.ref<std::string>();
  }
}

Tables read_tables() {
  Tables all;
  for (const auto& file : std::filesystem::directory_iterator(PARITY_CASES)) {
    for (const auto& [name, cases] : toml::parse_file(file.path().native())) {
      all[file.path().stem().string() + "." + std::string(name)] = to_json(cases);
    }
  }
  return all;
}

}  // namespace

const Tables& tables() {
  static const Tables all = read_tables();
  return all;
}

}  // namespace pwc::parity
