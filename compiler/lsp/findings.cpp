#include "compiler/lsp/findings.h"

#include <utility>

#include <absl/hash/hash.h>
#include <fmt/core.h>

namespace pwc::lsp {
namespace {

constexpr const char* publication = "textDocument/publishDiagnostics";

// The protocol counts from 1 for an error to 3 for information.
int severity_code(diagnostics::Severity severity) {
  return 3 - static_cast<int>(severity);
}

// To build the JSON of all findings after each edit would take far longer than this.
std::size_t digest_of(const diagnostics::Diagnostic& finding, const source::Files& files,
                      Client& client, std::size_t digest) {
  const auto add = [&](const std::string& message, source::Location place) {
    const Range range = place.has_place() ? client.range_of(files[place.file], place) : Range();
    digest = absl::HashOf(digest, message, range.start.line, range.start.character, range.end.line,
                          range.end.character,
                          place.has_place() ? absl::HashOf(files[place.file].path.native()) : 0);
  };

  add(finding.message, finding.location);
  for (const diagnostics::Note& note : finding.notes) {
    add(note.message, note.location);
  }
  return absl::HashOf(digest, finding.rule, finding.severity, finding.caret_label);
}

}  // namespace

Json diagnostic_of(const diagnostics::Diagnostic& finding, const source::Files& files,
                   Client& client) {
  std::string message = finding.message;
  if (!finding.caret_label.empty()) {
    message += "\n" + finding.caret_label;
  }

  Json related = Json::array();
  for (const diagnostics::Note& note : finding.notes) {
    const std::string line = (note.is_help ? "help: " : "note: ") + note.message;
    if (!note.location.has_place()) {
      message += "\n" + line;
      continue;
    }

    related.push_back(
        {{"location", client.location_of(files, note.location)}, {"message", note.message}});
    if (!client.capabilities.takes_related_information) {
      const source::File& file = files[note.location.file];
      message += fmt::format("\n{} ({}:{})", line, file.path.filename().native(),
                             file.region(note.location).begin.line);
    }
  }

  const source::Location place = finding.location;
  Json diagnostic{
      {"range", place.has_place() ? client.range_of(files[place.file], place) : Range()},
      {"severity", severity_code(finding.severity)},
      {"code", finding.rule->name},
      {"source", "pwc"},
      {"message", std::move(message)}};
  if (!related.empty()) {
    diagnostic["relatedInformation"] = std::move(related);
  }
  return diagnostic;
}

void Publisher::publish(const Project& project) {
  std::map<std::filesystem::path, Findings> by_file = findings_by_file(project);

  for (const auto& [path, published] : published_) {
    const Project* owner = workspace_.project_of(path);
    if (owner == &project || (owner == nullptr && published.root == project.root)) {
      by_file.try_emplace(path);
    }
  }

  // The edited documents come last. A client that has their findings then has all the others too.
  std::map<std::filesystem::path, Findings> edited;
  for (const auto& [path, document] : client_.documents) {
    if (document.awaits_findings && workspace_.project_of(path) == &project) {
      by_file.try_emplace(path);
      edited.insert(by_file.extract(path));
    }
  }

  for (const auto* files : {&by_file, &edited}) {
    for (const auto& [path, findings] : *files) {
      publish_file(path, findings, &project);
    }
  }
}

void Publisher::clear_orphans() {
  Paths orphans;
  for (const auto& [path, published] : published_) {
    if (!workspace_.has_project(published.root) && workspace_.project_of(path) == nullptr) {
      orphans.insert(path);
    }
  }
  for (const auto& [path, document] : client_.documents) {
    if (document.awaits_findings && workspace_.project_of(path) == nullptr) {
      orphans.insert(path);
    }
  }

  for (const std::filesystem::path& path : orphans) {
    publish_file(path, {}, nullptr);
  }
}

// A file of a project within this one has that project's findings. What has no place is put at the
// start of pwc.toml, if there is one.
std::map<std::filesystem::path, Publisher::Findings> Publisher::findings_by_file(
    const Project& project) {
  if (!project.analysis) {
    show_once(project, {project.failure});
    return {};
  }

  const source::Files& files = project.analysis->files();
  const std::filesystem::path settings = project.root / "pwc.toml";
  std::map<source::FileId, Findings> by_id;
  for (const diagnostics::Diagnostic& finding : project.analysis->compilation().findings) {
    by_id[finding.location.file].push_back(&finding);
  }

  std::set<std::string> placeless_errors;
  if (by_id.contains(source::FileId::None) && !files.file_system()->exists(settings)) {
    for (const diagnostics::Diagnostic* finding : by_id.at(source::FileId::None)) {
      if (finding->severity == diagnostics::Severity::Error) {
        placeless_errors.insert(finding->message);
      }
    }
    by_id.erase(source::FileId::None);
  }
  show_once(project, std::move(placeless_errors));

  std::map<std::filesystem::path, Findings> by_file;
  for (const auto& [id, findings] : by_id) {
    std::filesystem::path path =
        id == source::FileId::None ? settings : client_.uris.real_path(files[id].path);

    if (const Project* owner = workspace_.project_of(path); owner == &project || owner == nullptr) {
      Findings& all = by_file[std::move(path)];
      all.insert(all.end(), findings.begin(), findings.end());
    }
  }
  return by_file;
}

void Publisher::publish_file(const std::filesystem::path& path, const Findings& findings,
                             const Project* project) {
  std::size_t digest = 0;
  for (const diagnostics::Diagnostic* finding : findings) {
    digest = digest_of(*finding, project->analysis->files(), client_, digest);
  }

  const auto open = client_.documents.find(path);
  Document* document = open != client_.documents.end() ? &open->second : nullptr;
  const bool is_awaited = document != nullptr && std::exchange(document->awaits_findings, false);

  Published& published = published_[path];
  if (is_awaited || digest != published.digest) {
    // A file may have several URIs, and findings are cleared under the one that they were given
    // for.
    if (published.uri.empty()) {
      published.uri = client_.uri_of(path);
    } else if (document != nullptr && document->uri != published.uri) {
      client_.notify(publication, {{"uri", std::exchange(published.uri, document->uri)},
                                   {"diagnostics", Json::array()}});
    }

    Json params{{"uri", published.uri}, {"diagnostics", Json::array()}};
    for (const diagnostics::Diagnostic* finding : findings) {
      params["diagnostics"].push_back(diagnostic_of(*finding, project->analysis->files(), client_));
    }
    if (document != nullptr && document->version) {
      params["version"] = *document->version;
    }
    client_.notify(publication, std::move(params));
  }

  if (findings.empty()) {
    published_.erase(path);
  } else {
    published.root = project->root;
    published.digest = digest;
  }
}

void Publisher::show_once(const Project& project, std::set<std::string> messages) {
  std::set<std::string>& shown = shown_[project.root];

  for (const std::string& message : messages) {
    if (!shown.contains(message)) {
      client_.show_error(message);
    }
  }
  shown = std::move(messages);
}

}  // namespace pwc::lsp
