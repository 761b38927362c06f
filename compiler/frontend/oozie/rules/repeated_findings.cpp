#include "compiler/frontend/oozie/rules/repeated_findings.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <string>
#include <utility>

#include <absl/strings/match.h>
#include <fmt/core.h>

#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/ir/rules.h"

namespace pwc::frontend::oozie {
namespace {

using diagnostics::Diagnostic;
namespace rules = diagnostics::rules;

// The result is the same for all the findings that one change would answer, or else is empty.
std::string request_of(const Diagnostic& finding) {
  if (finding.rule == &rules::custom_server) {
    return finding.message;
  }

  // A node that was renamed or removed is one mistake, however many calls name it.
  if (finding.rule == &rules::empty_result) {
    return fmt::format("{} {}", static_cast<std::uint32_t>(finding.location.file), finding.message);
  }

  const bool asks = finding.settings.size() == 1 && finding.rule != &rules::no_name_node &&
                    finding.settings.front().table == "default_properties";
  return asks ? finding.settings.front().key : "";
}

bool is_milder(const Diagnostic* one, const Diagnostic* other) {
  const auto gravity = [](const Diagnostic* finding) {
    return std::pair(finding->severity, finding->rule->kind == diagnostics::Kind::Refusal);
  };
  return gravity(one) < gravity(other);
}

void add_edits_of(const Diagnostic& dropped, Diagnostic& kept) {
  if (!dropped.fixes.empty() && !kept.fixes.empty() &&
      dropped.fixes.front().edits != kept.fixes.front().edits) {
    std::ranges::copy(dropped.fixes.front().edits, std::back_inserter(kept.fixes.front().edits));
  }
}

// A finding without a rule has been dropped.
void keep_one(const std::vector<Diagnostic*>& findings) {
  Diagnostic& kept = **std::ranges::max_element(findings, is_milder);
  std::set<source::FileId> files;

  for (Diagnostic* finding : findings) {
    files.insert(finding->location.file);
    if (finding != &kept) {
      add_edits_of(*finding, kept);
      finding->rule = nullptr;
    }
  }

  const bool are_calls = kept.rule == &rules::empty_result;
  const std::size_t more = (are_calls ? findings.size() : files.size()) - 1;
  if (more > 0) {
    kept.notes.insert(std::ranges::find(kept.notes, true, &diagnostics::Note::is_help),
                      {fmt::format("it is needed by {} more {}{}", more,
                                   are_calls ? "call" : "file", more == 1 ? "" : "s")});
  }
}

void drop_latent_twins(std::vector<Diagnostic>& findings) {
  std::set<std::pair<source::Location, std::string_view>> errors;
  for (const Diagnostic& finding : findings) {
    if (finding.severity == diagnostics::Severity::Error && finding.rule != &rules::latent_error) {
      errors.emplace(finding.location, finding.message);
    }
  }

  for (Diagnostic& finding : findings) {
    if (finding.rule == &rules::latent_error &&
        errors.contains({finding.location, finding.message})) {
      finding.rule = nullptr;
    }
  }
}

}  // namespace

void drop_repeated_findings(std::vector<Diagnostic>& findings) {
  const auto is_dropped = [](const Diagnostic& finding) { return finding.rule == nullptr; };

  drop_latent_twins(findings);
  std::erase_if(findings, is_dropped);

  std::map<std::string, std::vector<Diagnostic*>> requests;
  for (Diagnostic& finding : findings) {
    if (const std::string request = request_of(finding); !request.empty()) {
      requests[request].push_back(&finding);
    }
  }

  bool asks_for_name_node = false;
  for (const auto& [request, askers] : requests) {
    keep_one(askers);
    asks_for_name_node = asks_for_name_node || absl::EqualsIgnoreCase(request, "nameNode") ||
                         absl::EqualsIgnoreCase(request, "name_node");
  }

  // Once that is given, the jobs have their name node.
  std::erase_if(findings, [&](const Diagnostic& finding) {
    return is_dropped(finding) || (asks_for_name_node && finding.rule == &rules::no_name_node);
  });
}

}  // namespace pwc::frontend::oozie
