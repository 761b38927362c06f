// The format is SARIF 2.1.0, which code scanning services and editors read.

#include <algorithm>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "compiler/diagnostics/print/place.h"
#include "compiler/diagnostics/print/print.h"
#include "runtime/support/escapes.h"
#include "runtime/support/json.h"

namespace pwc::diagnostics {
namespace {

using Sarif = support::Json;

std::string relative_uri(std::string_view path) {
  return support::percent_encoded(path, "/-._~");
}

// In a message, `{0}` is a placeholder and `[text](target)` is a link.
Sarif sarif_message(const std::string& text) {
  Sarif message;
  message["text"] = absl::StrReplaceAll(text, {{"{", "{{"}, {"}", "}}"}, {"](", "] ("}});
  return message;
}

Sarif sarif_location(source::Location location, const source::Files& files) {
  const Place place = place_of(location, files);

  Sarif sarif;
  Sarif& physical = sarif["physicalLocation"];
  physical["artifactLocation"]["uri"] = relative_uri(place.path);

  Sarif& region = physical["region"];
  region["startLine"] = place.begin.line;
  region["startColumn"] = place.begin.column;
  region["endLine"] = place.end.line;
  region["endColumn"] = place.end.column;
  return sarif;
}

Sarif sarif_result(const Diagnostic& found, std::size_t rule_index, const source::Files& files) {
  Sarif result;
  result["ruleId"] = found.rule->name;
  result["ruleIndex"] = rule_index;
  result["level"] = name_of(found.severity);
  result["message"] = sarif_message(full_message(found, files));

  if (found.location.has_place()) {
    result["locations"].push_back(sarif_location(found.location, files));
  }

  if (!found.fingerprint.empty()) {
    result["partialFingerprints"]["pwc/v1"] = found.fingerprint;
  }

  for (const Note& note : found.notes) {
    if (note.location.has_place()) {
      Sarif& related = result["relatedLocations"];
      Sarif location = sarif_location(note.location, files);
      location["id"] = related.size();
      location["message"] = sarif_message(note.message);
      related.push_back(std::move(location));
    }
  }
  return result;
}

Sarif sarif_rule(const Rule& rule) {
  Sarif described;
  described["id"] = rule.name;
  described["shortDescription"] = sarif_message(std::string(rule.summary));
  described["help"]["text"] = fmt::format("`pwc explain {}` gives an example.", rule.name);
  described["defaultConfiguration"]["level"] = name_of(rule.severity);
  return described;
}

}  // namespace

std::string to_sarif(Findings findings, const source::Files& files) {
  std::vector<const Rule*> broken;
  Sarif rules = Sarif::array();
  Sarif results = Sarif::array();

  for (const Diagnostic& found : findings) {
    const std::size_t index = std::ranges::find(broken, found.rule) - broken.begin();
    if (index == broken.size()) {
      broken.push_back(found.rule);
      rules.push_back(sarif_rule(*found.rule));
    }
    results.push_back(sarif_result(found, index, files));
  }

  Sarif log;
  log["$schema"] = "https://json.schemastore.org/sarif-2.1.0.json";
  log["version"] = "2.1.0";

  Sarif& run = log["runs"].emplace_back();
  run["tool"]["driver"]["name"] = "pwc";
  run["tool"]["driver"]["version"] = PWC_VERSION;
  run["tool"]["driver"]["rules"] = std::move(rules);
  run["columnKind"] = "unicodeCodePoints";
  run["results"] = std::move(results);
  return support::to_json_text(log, 2) + "\n";
}

}  // namespace pwc::diagnostics
