// Findings are published file by file, and only where they have changed.

#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "compiler/lsp/client.h"
#include "compiler/lsp/workspace.h"

namespace pwc::lsp {

// The result is the protocol's `Diagnostic`.
Json diagnostic_of(const diagnostics::Diagnostic& finding, const source::Files& files,
                   Client& client);

class Publisher {
 public:
  Publisher(Client& client, Workspace& workspace) : client_(client), workspace_(workspace) {}

  // The project must have been compiled from the buffers as they are.
  void publish(const Project& project);

  // This clears the findings of the projects that have gone, and answers the documents that have no
  // project.
  void clear_orphans();

 private:
  using Findings = std::vector<const diagnostics::Diagnostic*>;

  struct Published {
    // The findings came from the project at this root.
    std::filesystem::path root;

    std::string uri;
    std::size_t digest = 0;
  };

  std::map<std::filesystem::path, Findings> findings_by_file(const Project& project);
  void publish_file(const std::filesystem::path& path, const Findings& findings,
                    const Project* project);
  void show_once(const Project& project, std::set<std::string> messages);

  Client& client_;
  Workspace& workspace_;

  // These files have findings in the client.
  std::map<std::filesystem::path, Published> published_;

  // Each project has shown these messages, which have no place.
  std::map<std::filesystem::path, std::set<std::string>> shown_;
};

}  // namespace pwc::lsp
