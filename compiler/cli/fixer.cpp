#include "compiler/cli/fixer.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include <fmt/core.h>

#include "compiler/cli/commands.h"
#include "compiler/cli/output.h"
#include "compiler/project/path_pattern.h"
#include "compiler/source/overlay.h"
#include "runtime/support/prose.h"

namespace pwc::cli {
namespace {

namespace fs = std::filesystem;
using diagnostics::Safety;

// A fix that did not take its finding away would be applied for ever.
constexpr int max_fix_rounds = 50;

bool touches_any(const std::multimap<std::uint32_t, source::Edit>& edits, source::Location place) {
  const auto after = edits.upper_bound(place.end);
  return after != edits.begin() && std::prev(after)->second.location.end >= place.begin;
}

// The disk may have other line ends than git's index, so it is the texts that are compared.
bool has_text_of(const source::File& file, const std::string& bytes) {
  source::Files files;
  return files[files.add(file.path, bytes)].text == file.text;
}

std::string log_line(const diagnostics::Diagnostic& finding, const diagnostics::Fix& fix,
                     const source::Files& files) {
  const source::Location place = fix.edits.front().location;
  const source::File& file = files[place.file];

  return fmt::format("fixed[{}]: {}:{}: {}\n", finding.rule->name, shown_path(file.path),
                     file.position(place.begin).line, support::printable(fix.title));
}

}  // namespace

bool Fixer::apply(driver::Compilation& compilation) {
  std::vector<std::string> lines;

  for (diagnostics::Diagnostic& finding : compilation.findings) {
    const auto fix = std::ranges::find(finding.fixes, Safety::Safe, &diagnostics::Fix::safety);
    if (fix == finding.fixes.end()) {
      continue;
    }

    if (take(*fix, compilation)) {
      lines.push_back(log_line(finding, *fix, compilation.files));
    } else {
      fix->safety = Safety::Unsafe;
    }
  }

  if (lines.empty()) {
    return false;
  }
  if (++rounds_ > max_fix_rounds) {
    throw Failure("the fixes come to no end, so nothing was written");
  }

  if (apply_taken()) {
    log_.insert(log_.end(), lines.begin(), lines.end());
  }
  return true;
}

source::SharedFileSystem Fixer::fixed_files() const {
  const auto overlay = std::make_shared<source::Overlay>(sources_);

  for (const auto& [path, target] : targets_) {
    if (target.is_fixed) {
      overlay->add_buffer(path, target.change.after);
    }
  }
  return overlay;
}

void Fixer::save() const {
  std::vector<FileChange> changes;
  for (const auto& [path, target] : targets_) {
    if (target.is_fixed) {
      changes.push_back(target.change);
    }
  }
  make_changes(changes);

  for (const std::string& line : log_) {
    write_message(line);
  }
  if (has_fixed()) {
    write_message(fmt::format("fixed {} in {}\n", support::counted(std::ssize(log_), "finding"),
                              support::counted(std::ssize(changes), "file")));
  }

  for (const auto& [path, target] : targets_) {
    if (!target.obstacle.empty()) {
      write_message(fmt::format("cannot fix `{}`: {}\n", shown_path(path), target.obstacle));
    }
  }
}

Fixer::Target& Fixer::target_of(const source::File& file, const fs::path& root) {
  const auto [entry, is_new] = targets_.try_emplace(sources_->resolve(file.path));
  Target& target = entry->second;
  if (!is_new) {
    return target;
  }

  const source::FileSystem& disk = *source::disk();
  const fs::path path = disk.resolve(entry->first);
  if (!project::holds(disk.resolve(root), path)) {
    target.obstacle = "it is outside the project's root";
    return target;
  }

  const source::Contents saved = disk.read(path, SIZE_MAX);
  target.change = {path, saved.bytes, saved.bytes};

  if (saved.error || !has_text_of(file, saved.bytes)) {
    target.obstacle =
        is_staged_ ? "it has changes that are not staged" : "it has changed meanwhile";
  } else if (fs::hard_link_count(path) > 1) {
    target.obstacle = "replacing it would break its hard links";
  }
  return target;
}

// A fix is taken whole or not at all. One that touches another waits for the next round.
bool Fixer::take(const diagnostics::Fix& fix, const driver::Compilation& compilation) {
  std::vector<Target*> targets;

  for (const source::Edit& edit : fix.edits) {
    const source::File& file = compilation.files[edit.location.file];
    Target& target = target_of(file, compilation.project.settings.root);

    if (!target.obstacle.empty() || touches_any(target.edits, edit.location) ||
        file.replaced_in(edit.location)) {
      return false;
    }
    targets.push_back(&target);
  }

  for (std::size_t index = 0; index < targets.size(); ++index) {
    // Links give one file several ids, which must not decide the order of its edits.
    source::Edit edit = fix.edits[index];
    edit.location.file = source::FileId::None;
    targets[index]->edits.emplace(edit.location.begin, std::move(edit));
  }
  return !targets.empty();
}

// If one file does not take its edits, no file does, since a fix may span several. The next round
// then does without that file.
bool Fixer::apply_taken() {
  std::vector<std::pair<Target*, std::string>> results;
  bool is_whole = true;

  for (auto& [path, target] : targets_) {
    std::vector<source::Edit> edits;
    for (auto& [begin, edit] : std::exchange(target.edits, {})) {
      edits.push_back(std::move(edit));
    }
    if (edits.empty()) {
      continue;
    }

    if (auto edited = source::apply_edits(target.change.after, std::move(edits))) {
      results.emplace_back(&target, std::move(*edited));
    } else {
      target.obstacle = "the fix would spoil bytes that are not UTF-8";
      is_whole = false;
    }
  }

  if (!is_whole) {
    return false;
  }
  for (auto& [target, edited] : results) {
    target->change.after = std::move(edited);
    target->is_fixed = true;
  }
  return true;
}

}  // namespace pwc::cli
