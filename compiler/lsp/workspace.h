// The workspace has the projects that the client's folders and documents belong to. It compiles one
// at a time, on a thread of its own, and an edit stops the compilation under way.

#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "compiler/lsp/analysis.h"
#include "compiler/lsp/documents.h"
#include "compiler/lsp/inbox.h"
#include "compiler/lsp/roots.h"
#include "compiler/lsp/server.h"
#include "compiler/source/overlay.h"

namespace pwc::lsp {

struct Project {
  // The root is a file if that has no folder which could be a project.
  std::filesystem::path root;

  std::shared_ptr<driver::UnitCache> cache = std::make_shared<driver::UnitCache>();

  // The last compilation has given one of these.
  std::unique_ptr<Analysis> analysis;
  std::string failure;

  // The project was last changed at this count of the workspace's changes. It is 0 once compiled.
  std::uint64_t changed_at = 0;

  // A compilation that began before this count is of buffers that have gone.
  std::uint64_t edited_at = 0;

  bool is_current() const { return changed_at == 0; }
};

// Only an edit stops a compilation, or a program that keeps writing files would hold all findings
// back.
enum class Change : std::uint8_t { Edit, OnDisk };

class Workspace {
 public:
  Workspace(const Host& host, const Documents& documents, Inbox& inbox)
      : host_(host), documents_(documents), inbox_(inbox) {}

  // The editor's folders. After a change, they must be searched again.
  Paths folders;

  // This looks for pwc.toml in the folders, and then does what the next one does.
  void search_folders();

  // Projects come and go with the documents.
  void update_projects();

  // The result is the nearest project around the path, or null.
  Project* project_of(const std::filesystem::path& path);

  bool has_project(const std::filesystem::path& root) const { return projects_.contains(root); }

  // The path is that of a file or a folder.
  void note_change(const std::filesystem::path& path, Change change);

  // Unless a compilation is under way, this starts that of the project that changed last.
  void compile_next();

  // The project takes the place of any other that is being compiled.
  void compile_first(Project& project);

  // This must follow each end of a compilation that the inbox gives. The result is the project, if
  // it has new findings for the buffers as they are.
  Project* finish_compilation();

  // This takes a while for a large project, so it is done on another thread, once the findings are
  // out.
  void free_last_analysis();

  // The project is compiled here and now, as it would be after the edits.
  Analysis try_edits(const Project& project, const std::vector<source::Edit>& edits);

  void stop();

 private:
  std::shared_ptr<source::Overlay> overlay() const;
  driver::Compilation compile(const Project& project, source::SharedFileSystem file_system,
                              std::stop_token stop) const;

  const Host& host_;
  const Documents& documents_;
  Inbox& inbox_;

  Paths roots_of_folders_;
  std::map<std::filesystem::path, Project> projects_;
  std::uint64_t change_count_ = 0;

  // The compiler's thread works on a copy of a project, which is its alone until it ends.
  Project compiled_;
  std::jthread compiler_;
  std::jthread disposer_;
};

}  // namespace pwc::lsp
