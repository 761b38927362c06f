#include "compiler/frontend/oozie/submission/locator.h"

#include <algorithm>
#include <utility>

#include "compiler/frontend/oozie/submission/name_node.h"
#include "compiler/frontend/oozie/submission/path_text.h"
#include "compiler/frontend/oozie/templates/tokens.h"
#include "runtime/el/calls.h"
#include "runtime/support/near_match.h"
#include "runtime/support/uri.h"

namespace pwc::frontend::oozie {
namespace {

namespace fs = std::filesystem;

// A slip in the extension does not make a folder of a file.
bool spells_name(const Reference& reference) {
  if (reference.default_name.empty()) {
    return true;
  }

  const std::string extension = fs::path(support::normal_uri(reference.path)).extension();
  return extension == ".xml" || support::near_match(extension, {".xml"}).has_value();
}

// The file system knows better than the spelling whether a path names a file or a folder.
Resolution as_found(Resolution resolution, const Reference& reference,
                    const source::FileSystem& file_system) {
  if (resolution.kind != Resolution::Kind::Missing || reference.default_name.empty()) {
    return resolution;
  }

  const fs::path other = spells_name(reference) ? resolution.file / reference.default_name
                                                : resolution.file.parent_path();
  if (file_system.is_file(other)) {
    resolution.kind = Resolution::Kind::Found;
    resolution.file = other;
  }
  return resolution;
}

Resolution find_relative(const Reference& reference, const source::FileSystem& file_system) {
  fs::path file = reference.base / support::normal_uri(reference.path);
  file = (spells_name(reference) ? file : file / reference.default_name).lexically_normal();

  return as_found(
      {file_system.is_file(file) ? Resolution::Kind::Found : Resolution::Kind::Missing, file},
      reference, file_system);
}

// Where it is not known to be in the project, Oozie looks for it in the user's home.
bool may_be_at_home(const Reference& reference, const Resolution& relative,
                    const source::FileSystem& file_system) {
  return relative.kind == Resolution::Kind::Missing &&
         !(spells_name(reference) && file_system.is_folder(relative.file.parent_path()));
}

Resolution confined(Resolution resolution, const source::FileSystem& file_system) {
  if (!resolution.file.empty() && !file_system.is_within_boundary(resolution.file)) {
    resolution.kind = Resolution::Kind::Outside;
  }
  return resolution;
}

}  // namespace

DeployedPath Reference::deployed_file() const {
  const std::string absolute = (is_relative(path) ? "/user/?/" : "") + path;
  DeployedPath file = DeployedPath::parse(support::on_name_node(absolute, name_node));

  if (!spells_name(*this)) {
    file.path.append("/").append(default_name);
  }
  return file;
}

Reference reference_to(std::string_view path, std::string_view default_name,
                       const std::filesystem::path& base, const Configuration& configuration) {
  const ir::Text name_node = is_relative(path) ? ir::Text() : name_node_of(configuration, nullptr);
  return {std::string(path), default_name, base,
          name_node.is_constant() ? name_node.expect_constant() : ""};
}

Locator::Locator(const project::Settings& settings, const project::Inputs& inputs,
                 const source::FileSystem& file_system, const ProjectTree::Files& files,
                 Budget& budget)
    : file_system_(file_system),
      tree_(inputs.search_folders, files),
      map_(settings.sources, file_system, budget),
      claims_(tree_, map_, file_system, budget) {
  for (const project::SourceMapping& source : settings.sources) {
    if (!source.folder.empty()) {
      claims_.add_mapped_folder(text_of_folder(source.folder));
    }
  }
}

void Locator::claim(const Reference& reference, const ApplicationKind& kind,
                    bool is_from_properties) {
  const std::string_view base = text_of_folder(reference.base);

  if (is_relative(reference.path)) {
    const Resolution resolution = find_relative(reference, file_system_);
    if (!is_from_properties || reference.path.starts_with('.') ||
        !may_be_at_home(reference, resolution, file_system_)) {
      claims_.add_local(resolution.file.native(), base);
      return;
    }
  }
  claims_.add({&kind, reference.deployed_file(), std::string(base), is_from_properties});
}

Resolution Locator::find(const Reference& reference, const Access& access) const {
  const source::FileSystem& file_system = access.file_system;

  access.budget.spend(cost::record + reference.path.size());
  if (!is_relative(reference.path)) {
    return confined(find_deployed(reference, access), file_system);
  }

  Resolution resolution = confined(find_relative(reference, file_system), file_system);
  if (!may_be_at_home(reference, resolution, file_system)) {
    return resolution;
  }

  const Resolution* verdict =
      claims_.verdict(reference.deployed_file(), text_of_folder(reference.base));
  return verdict != nullptr ? confined(*verdict, file_system) : Resolution();
}

fs::path Locator::lookalike(const Reference& reference, const ApplicationKind* kind) const {
  return tree_.lookalike(reference.deployed_file().path, kind, text_of_folder(reference.base));
}

Resolution Locator::find_deployed(const Reference& reference, const Access& access) const {
  const DeployedPath file = reference.deployed_file();
  const std::string_view base = text_of_folder(reference.base);

  const Resolution* verdict = claims_.verdict(file, base);
  if (verdict != nullptr && verdict->kind == Resolution::Kind::Found) {
    return *verdict;
  }

  // A mapping that came after a claim was refused still answers it.
  std::optional<Resolution> mapped = map_.find(file, base, access);
  if (!mapped) {
    return verdict != nullptr ? *verdict : Resolution();
  }

  Resolution resolution = as_found(std::move(*mapped), reference, access.file_system);
  const bool is_in_doubt = resolution.kind == Resolution::Kind::Missing && resolution.is_inferred();
  return is_in_doubt && is_workflow_kept_elsewhere(reference, resolution) ? Resolution()
                                                                          : resolution;
}

// Some repositories hold only the coordinators, and the workflows join them when they are deployed.
bool Locator::is_workflow_kept_elsewhere(const Reference& reference,
                                         const Resolution& missing) const {
  if (reference.default_name != workflow_kind.default_name || spells_name(reference)) {
    return false;
  }

  const FileIndex& workflows = tree_.files_of(&workflow_kind);
  const bool names_own_folder = missing.file.parent_path() == reference.base;
  return workflows.size() == 0 ||
         (names_own_folder && !workflows.has_file_in(text_of_folder(reference.base)) &&
          lookalike(reference, &workflow_kind).empty());
}

std::optional<std::string> path_for_search(const ir::Text& path) {
  std::string spelt(path.literal_before(0));

  for (std::size_t index = 0; index < path.holes().size(); ++index) {
    const auto* called = std::get_if<plan::Call>(&path.holes()[index].piece);
    if (called == nullptr || called->function != pwc::el::Function::User) {
      return std::nullopt;
    }
    spelt.append("?").append(path.literal_before(index + 1));
  }

  const std::vector<templates::Token> tokens =
      templates::find_tokens(spelt, spelt.find_first_of("$_#%[") == 0 ? templates::Forms::WithLoose
                                                                      : templates::Forms::Usual);
  for (auto token = tokens.rbegin(); token != tokens.rend(); ++token) {
    spelt.replace(token->begin, token->end - token->begin, "?");
  }
  return spelt;
}

bool is_relative(std::string_view path) {
  // A path that starts with a variable that has no value is not known to be relative.
  return !support::is_uri(path) && !path.starts_with('/') && !path.starts_with("${") &&
         !path.starts_with('?');
}

}  // namespace pwc::frontend::oozie
