#include "compiler/frontend/oozie/coordinator/zones.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <fmt/core.h>

#include "compiler/frontend/oozie/coordinator/times.h"
#include "compiler/frontend/oozie/rules/rules.h"
#include "runtime/support/near_match.h"

namespace pwc::frontend::oozie::coordinator {
namespace {

using Alias = std::pair<std::string_view, std::string_view>;

// These are the names in `java.time.ZoneId.SHORT_IDS`, but for three that are fixed offsets.
constexpr auto short_names = std::to_array<Alias>({
    {"ACT", "Australia/Darwin"},
    {"AET", "Australia/Sydney"},
    {"AGT", "America/Argentina/Buenos_Aires"},
    {"ART", "Africa/Cairo"},
    {"AST", "America/Anchorage"},
    {"BET", "America/Sao_Paulo"},
    {"BST", "Asia/Dhaka"},
    {"CAT", "Africa/Harare"},
    {"CNT", "America/St_Johns"},
    {"CST", "America/Chicago"},
    {"CTT", "Asia/Shanghai"},
    {"EAT", "Africa/Addis_Ababa"},
    {"ECT", "Europe/Paris"},
    {"IET", "America/Indiana/Indianapolis"},
    {"IST", "Asia/Kolkata"},
    {"JST", "Asia/Tokyo"},
    {"MIT", "Pacific/Apia"},
    {"NET", "Asia/Yerevan"},
    {"NST", "Pacific/Auckland"},
    {"PLT", "Asia/Karachi"},
    {"PNT", "America/Phoenix"},
    {"PRT", "America/Puerto_Rico"},
    {"PST", "America/Los_Angeles"},
    {"SST", "Pacific/Guadalcanal"},
    {"VST", "Asia/Ho_Chi_Minh"},
    {"EST", "GMT-05:00"},
    {"HST", "GMT-10:00"},
    {"MST", "GMT-07:00"},
});

// Some systems leave the older of these out of their tzdata.
constexpr auto names_of_utc = std::to_array<std::string_view>(
    {"UTC", "GMT", "UCT", "Universal", "Zulu", "Greenwich", "Etc/UTC", "Etc/GMT"});

std::string_view unabbreviated(std::string_view name) {
  const auto* alias = std::ranges::find(short_names, name, &Alias::first);
  return alias == short_names.end() ? name : alias->second;
}

// Only the spellings `GMT+09:00` and `GMT+0900` are accepted.
std::optional<time::Zone> find_fixed_zone(std::string_view name) {
  std::string offset(name.substr(3));
  if (offset.size() == 6 && offset[3] == ':') {
    offset.erase(3, 1);
  }

  const std::optional<Timestamp> epoch = parse_timestamp("1970-01-01T00:00" + offset);
  return epoch ? std::optional(time::Zone::fixed(epoch->processing_zone.offset)) : std::nullopt;
}

std::optional<time::Zone> find_java_zone(std::string_view name) {
  if (std::ranges::find(names_of_utc, name) != names_of_utc.end() || name == "GMT+0" ||
      name == "GMT-0") {
    return time::Zone();
  }

  name = unabbreviated(name);
  if (name.starts_with("GMT+") || name.starts_with("GMT-")) {
    return find_fixed_zone(name);
  }
  return name.starts_with("Fixed/") || name == "Factory" ? std::nullopt : time::Zone::find(name);
}

// Abseil cannot list zones, so the names come from tzdata's own summary.
std::vector<std::string> read_zone_names() {
  const char* folder = std::getenv("TZDIR");
  std::ifstream summary(std::string(folder != nullptr ? folder : "/usr/share/zoneinfo") +
                        "/tzdata.zi");
  std::vector<std::string> names;

  for (std::string line; std::getline(summary, line);) {
    std::string kind;
    std::string zone;
    std::string link;
    std::istringstream(line) >> kind >> zone >> link;

    if (kind == "Z" || kind == "L") {
      names.push_back(kind == "L" ? link : zone);
    }
  }
  return names;
}

std::optional<std::string> similar_zone(const std::string& name, Budget& budget) {
  // `Etc/GMT+9` looks like `GMT+9`, but is nine hours behind.
  if (name.find_first_of("+-") == 3) {
    return std::nullopt;
  }
  if (absl::EqualsIgnoreCase(name, "UTC")) {
    return "UTC";
  }

  static const std::vector<std::string> known = read_zone_names();
  budget.spend(cost::operation * known.size());

  const std::string tail = "/" + name;
  std::vector<std::string> places;

  for (const std::string& zone : known) {
    if (absl::EndsWithIgnoreCase("/" + zone, tail)) {
      return zone;
    }
    if (zone.find('/') != std::string::npos) {
      places.push_back(zone);
    }
  }
  return support::near_match(name, places);
}

void check_abbreviation(const EvaluatedText& name, const time::Zone& zone,
                        ApplicationReader& reader) {
  const std::string& word = name.word();
  const bool is_country = word == "PRC" || word == "ROK" || word == "ROC";
  if (word.size() != 3 || !std::ranges::all_of(word, absl::ascii_isupper) || is_country ||
      zone == time::Zone()) {
    return;
  }

  std::string message = fmt::format("`{}` is an abbreviation, and names no place", word);
  if (zone.fixed_offset()) {
    message =
        fmt::format("`{}` is {} all year, with no daylight saving", word, unabbreviated(word));
  } else if (unabbreviated(word) != word) {
    message = fmt::format("`{}` is an abbreviation, which Java takes for {}", word, zone.name());
  }

  reader.report(diagnostics::rules::timezone_abbreviation, name, std::move(message))
      .help("name the zone as `Region/City`");
}

}  // namespace

std::optional<time::Zone> read_zone(const EvaluatedText& name, ApplicationReader& reader) {
  if (!name.is_known()) {
    return std::nullopt;
  }

  std::optional<time::Zone> zone = find_java_zone(name.word());
  if (zone) {
    check_abbreviation(name, *zone, reader);
    return zone;
  }

  const std::optional<std::string> similar = similar_zone(name.word(), reader.budget());
  diagnostics::Diagnostic& found =
      reader.report(diagnostics::rules::unknown_timezone, name,
                    fmt::format("there is no time zone `{}`", name.word()));
  if (similar) {
    found.suggest(name.word(), *similar);
  } else {
    found.help("name it as `Region/City`, or give an offset as `GMT+09:00`");
  }
  return std::nullopt;
}

std::set<std::int64_t> offsets_during(const time::Zone& zone, time::Instant from,
                                      time::Instant until) {
  constexpr std::int64_t step = 30 * time::seconds_per_day;
  until = std::min(until, from + 25 * step);

  std::set<std::int64_t> offsets{zone.offset_at(until)};
  for (time::Instant time = from; time < until; time += step) {
    offsets.insert(zone.offset_at(time));
  }
  return offsets;
}

}  // namespace pwc::frontend::oozie::coordinator
