#include "compiler/lsp/workspace.h"

#include <algorithm>
#include <exception>
#include <optional>
#include <utility>

#include "compiler/driver/accepted.h"
#include "compiler/lsp/uris.h"

namespace pwc::lsp {

void Workspace::search_folders() {
  const source::SharedFileSystem file_system = overlay();

  roots_of_folders_.clear();
  for (const std::filesystem::path& folder : folders) {
    roots_of_folders_.merge(roots_of_folder(folder, *file_system));
  }
  update_projects();
}

void Workspace::update_projects() {
  const source::SharedFileSystem file_system = overlay();

  Paths roots = roots_of_folders_;
  for (const auto& [path, document] : documents_) {
    roots.insert(root_of_document(path, folders, *file_system));
  }
  roots.erase("");

  // Only a pwc.toml makes a project within another. A folder comes before those within it.
  for (auto outer = roots.begin(); outer != roots.end(); ++outer) {
    for (auto inner = std::next(outer); inner != roots.end() && is_within(*inner, *outer);) {
      inner = file_system->exists(*inner / "pwc.toml") ? std::next(inner) : roots.erase(inner);
    }
  }

  // The files of a project that goes fall to the one around it.
  for (auto project = projects_.begin(); project != projects_.end();) {
    if (roots.contains(project->first)) {
      ++project;
    } else {
      note_change(project->first, Change::Edit);
      project = projects_.erase(project);
    }
  }
  for (const std::filesystem::path& root : roots) {
    if (!projects_.contains(root)) {
      ++change_count_;
      projects_.emplace(
          root, Project{.root = root, .changed_at = change_count_, .edited_at = change_count_});
    }
  }
}

Project* Workspace::project_of(const std::filesystem::path& path) {
  Project* nearest = nullptr;
  for (auto& [root, project] : projects_) {
    nearest = is_within(path, root) ? &project : nearest;
  }
  return nearest;
}

void Workspace::note_change(const std::filesystem::path& path, Change change) {
  for (auto& [root, project] : projects_) {
    if (!is_within(path, root) && !is_within(root, path)) {
      continue;
    }

    project.changed_at = ++change_count_;
    if (change == Change::Edit) {
      project.edited_at = change_count_;
      compiler_.request_stop();
    }
  }
}

void Workspace::compile_next() {
  const auto last = std::ranges::max_element(
      projects_, {}, [](const auto& entry) { return entry.second.changed_at; });
  if (compiler_.joinable() || last == projects_.end() || last->second.is_current()) {
    return;
  }

  const Project& project = last->second;
  compiled_ = {.root = project.root, .cache = project.cache, .changed_at = project.changed_at};

  compiler_ = std::jthread([this, file_system = overlay()](const std::stop_token& stop) {
    try {
      compiled_.analysis = std::make_unique<Analysis>(compile(compiled_, file_system, stop));
    } catch (const driver::Cancelled&) {
      compiled_.changed_at = 0;
    } catch (const std::exception& error) {
      compiled_.failure = error.what();
    } catch (...) {
      compiled_.failure = "the compiler has failed on this project";
    }
    inbox_.add_end_of_compilation();
  });
}

void Workspace::compile_first(Project& project) {
  if (!compiler_.joinable() || compiled_.root != project.root) {
    project.changed_at = ++change_count_;
    compiler_.request_stop();
  }
  compile_next();
}

Project* Workspace::finish_compilation() {
  compiler_.join();
  compiler_ = {};

  const auto found = projects_.find(compiled_.root);
  if (found == projects_.end() || compiled_.changed_at < found->second.edited_at) {
    return nullptr;
  }

  Project& project = found->second;
  std::swap(project.analysis, compiled_.analysis);
  project.failure = compiled_.failure;
  if (project.changed_at == compiled_.changed_at) {
    project.changed_at = 0;
  }
  return &project;
}

void Workspace::free_last_analysis() {
  if (compiled_.analysis) {
    disposer_ = std::jthread([last = std::move(compiled_.analysis)]() mutable { last.reset(); });
  }
}

Analysis Workspace::try_edits(const Project& project, const std::vector<source::Edit>& edits) {
  stop();

  const source::Files& files = project.analysis->files();
  std::map<source::FileId, std::vector<source::Edit>> by_file;
  for (const source::Edit& edit : edits) {
    by_file[edit.location.file].push_back(edit);
  }

  const std::shared_ptr<source::Overlay> file_system = overlay();
  for (const auto& [id, own] : by_file) {
    file_system->add_buffer(files[id].path, source::apply_edits(files[id].text, own).value());
  }
  return Analysis(compile(project, file_system, {}));
}

void Workspace::stop() {
  compiler_ = {};
  inbox_.drop_end_of_compilation();
}

std::shared_ptr<source::Overlay> Workspace::overlay() const {
  auto overlay = std::make_shared<source::Overlay>(host_.file_system);
  for (const auto& [path, document] : documents_) {
    overlay->add_buffer(path, document.text);
  }
  return overlay;
}

// The findings are those of `pwc check .` in the root.
driver::Compilation Workspace::compile(const Project& project, source::SharedFileSystem file_system,
                                       std::stop_token stop) const {
  host_.enter_folder(file_system->is_folder(project.root) ? project.root
                                                          : project.root.parent_path());

  driver::Options options = host_.compiler;
  options.stop = std::move(stop);
  options.keeps_symbols = true;
  options.cache = project.cache;

  driver::Compilation compilation = driver::compile(
      {.paths = {project.root}, .is_only_checked = true, .file_system = std::move(file_system)},
      driver::Checks::Run, options);
  driver::hide_accepted(compilation);
  return compilation;
}

}  // namespace pwc::lsp
