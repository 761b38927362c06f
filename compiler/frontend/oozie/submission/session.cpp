#include "compiler/frontend/oozie/submission/session.h"

#include <algorithm>
#include <vector>

#include <fmt/core.h>

#include "compiler/diagnostics/near_match.h"
#include "compiler/diagnostics/rules/oozie.h"
#include "compiler/frontend/oozie/el/coercion.h"
#include "compiler/frontend/oozie/xml/validate.h"

namespace pwc::frontend::oozie {
namespace {

std::optional<std::string> similar_neighbour(const std::filesystem::path& file, Budget& budget) {
  std::vector<std::string> names;
  std::error_code ignored;

  for (const auto& entry : std::filesystem::directory_iterator(file.parent_path(), ignored)) {
    budget.spend(cost::value);
    names.push_back(entry.path().filename());
  }

  std::ranges::sort(names);
  return diagnostics::near_match(file.filename().native(), names);
}

}  // namespace

const xml::Element* Session::document(const std::filesystem::path& file) {
  const std::optional<xml::Element>& root = load(file).root;
  return root ? &*root : nullptr;
}

const xml::Element* Session::application(const std::filesystem::path& file) {
  Document& loaded = load(file);
  if (!loaded.is_valid.has_value()) {
    loaded.is_valid = loaded.root && xml::validate(*loaded.root, context.diagnostics);
  }

  if (!loaded.root || loaded.is_valid == false) {
    context.program.mark_incomplete();
    return nullptr;
  }
  return &*loaded.root;
}

const xml::Element* Session::find_application(const Written& path, const ApplicationKind& kind,
                                              const std::filesystem::path& base, bool is_own) {
  const std::optional<std::string> spelt = spelt_for_search(path.value.text);
  if (!spelt) {
    return nullptr;
  }

  const Location location = locator.find({*spelt, kind.default_name, base, is_own});
  const xml::Element* root = nullptr;

  if (location.kind == Location::Kind::Found) {
    root = application_of_kind(location.file, path, kind);
  } else if (path.is_known() && location.kind == Location::Kind::Missing) {
    report_missing(path, location, kind.noun);
  } else if (path.is_known()) {
    report_remote(path, kind);
    return nullptr;
  }

  const bool is_known_coordinator =
      &kind == &coordinator_kind && location.kind == Location::Kind::Found;
  if (root == nullptr && &kind != &workflow_kind && !is_known_coordinator) {
    has_lost_starts = true;
  }
  return root;
}

const xml::Element* Session::application_of_kind(const std::filesystem::path& file,
                                                 const Written& path, const ApplicationKind& kind) {
  const xml::Element* root = document(file);
  if (root == nullptr || root->name == kind.root) {
    return application(file);
  }

  path.report(context.diagnostics, diagnostics::rules::invalid_value,
              fmt::format("`{}` is not a {}", shown_path(file), kind.noun))
      .note(root->span, fmt::format("its root would be `<{}>`", kind.root));
  return nullptr;
}

void Session::report_remote(const Written& path, const ApplicationKind& kind) {
  if (remote_paths_.insert(path.word()).second) {
    path.report(context.diagnostics, diagnostics::rules::remote_application,
                fmt::format("the {} at `{}` is not in the project", kind.noun,
                            el::shown(context.program, path.value.text)))
        .help("if it is, say where with `--source PREFIX=DIR`");
  }
}

const xml::Element* Session::defaults_beside(source::Span application,
                                             const ApplicationKind& kind) {
  const auto [entry, is_new] = defaults_.try_emplace({application.file, kind.defaults_file});

  if (is_new) {
    const std::filesystem::path file = folder_of(application) / kind.defaults_file;
    entry->second = is_file(file) ? document(file) : nullptr;
  }
  return entry->second;
}

bool Session::is_started(const std::filesystem::path& file) const {
  const auto found = documents_.find(file.native());
  return found != documents_.end() && found->second.is_valid.has_value();
}

void Session::report_missing(const Written& path, const Location& location, std::string_view noun) {
  diagnostics::Diagnostic& found =
      path.report(context.diagnostics, diagnostics::rules::missing_file,
                  fmt::format("the project has no {} for `{}`", noun,
                              el::shown(context.program, path.value.text)));

  if (location.kind != Location::Kind::Missing) {
    found.help("if the file is elsewhere on this machine, say where with `--source PREFIX=DIR`");
    return;
  }

  found.note(fmt::format("it would be `{}`", shown_path(location.file)));
  if (const std::optional<std::string> near = similar_neighbour(location.file, budget)) {
    found.help(fmt::format("did you mean `{}`?", *near));
  }
}

const std::filesystem::path& Session::path_of(source::Span span) const {
  return context.files[span.file].path;
}

std::string Session::shown_path(const std::filesystem::path& file) const {
  return file.lexically_relative(context.settings.root);
}

Session::Document& Session::load(const std::filesystem::path& file) {
  const auto [entry, is_new] = documents_.try_emplace(file.native());
  Document& loaded = entry->second;
  if (!is_new) {
    return loaded;
  }

  const source::FileId id = context.files.load(file);
  loaded.root = read_ahead_.take(id);

  if (!loaded.root && diagnostics::check_usable(context.files, id, context.diagnostics)) {
    loaded.root = xml_parser_.parse(context.files[id].text, id, context.diagnostics);
  }
  return loaded;
}

}  // namespace pwc::frontend::oozie
