#include "compiler/frontend/oozie/submission/locator.h"

#include <algorithm>
#include <utility>

#include "runtime/plan/calls.h"

namespace pwc::frontend::oozie {
namespace {

namespace fs = std::filesystem;

struct UriParts {
  std::string_view scheme;
  std::string_view host;

  // Normal, and with no slash at its end.
  fs::path path;
};

UriParts split_uri(std::string_view uri) {
  UriParts parts{scheme_of(uri)};

  if (!parts.scheme.empty()) {
    uri.remove_prefix(parts.scheme.size() + 1);
  }
  if (!parts.scheme.empty() && uri.starts_with("//")) {
    parts.host = uri.substr(2, uri.find('/', 2) - 2);
    uri.remove_prefix(2 + parts.host.size());
  }

  const bool is_absolute = !parts.scheme.empty() || uri.starts_with('/');
  const fs::path path = fs::path((is_absolute ? "/" : "") + std::string(uri)).lexically_normal();
  parts.path = path.has_filename() ? path : path.parent_path();
  return parts;
}

bool agree_if_given(std::string_view one, std::string_view other) {
  return one.empty() || other.empty() || one == other;
}

bool is_below(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first ==
         folder.end();
}

bool sorts_before_backwards(std::string_view one, std::string_view other) {
  return std::lexicographical_compare(one.rbegin(), one.rend(), other.rbegin(), other.rend());
}

std::vector<std::string> files_by_tail(const project::Inputs& inputs,
                                       const project::Settings& settings) {
  std::vector<std::string> files;
  for (const fs::path& folder : inputs.search_folders) {
    if (const auto listed = inputs.listed.find(folder); listed != inputs.listed.end()) {
      files.insert(files.end(), listed->second.begin(), listed->second.end());
      continue;
    }

    for (const fs::path& file : project::files_below(folder, settings)) {
      files.push_back(file.native());
    }
  }

  std::ranges::sort(files, sorts_before_backwards);
  files.erase(std::unique(files.begin(), files.end()), files.end());
  return files;
}

std::ptrdiff_t shared_tail(const fs::path& one, const fs::path& other) {
  const std::vector<fs::path> first(one.begin(), one.end());
  const std::vector<fs::path> second(other.begin(), other.end());
  return std::mismatch(first.rbegin(), first.rend(), second.rbegin(), second.rend()).first -
         first.rbegin();
}

// Of the path of the innermost folder that holds both, with the slash after it.
std::size_t shared_folder_length(std::string_view file, std::string_view folder) {
  const std::size_t same = std::ranges::mismatch(file, folder).in1 - file.begin();
  const bool is_inside = same == folder.size() && file.substr(same).starts_with('/');
  return is_inside ? same + 1 : file.substr(0, same).rfind('/') + 1;
}

bool spells_name(const Reference& reference, const fs::path& path) {
  return reference.default_name.empty() || path.extension() == ".xml";
}

// The file that a local path stands for.
fs::path file_at(const fs::path& path, const Reference& reference) {
  const bool is_itself = spells_name(reference, path) || is_file(path);
  return (is_itself ? path : path / reference.default_name).lexically_normal();
}

}  // namespace

Location Locator::find(const Reference& reference) {
  budget_.spend(cost::record + reference.path.size());

  const fs::path path = split_uri(reference.path).path;
  const bool is_spelt = spells_name(reference, path);

  if (is_relative(reference.path)) {
    const fs::path file = file_at(reference.base / path, reference);
    if (is_file(file)) {
      return {Location::Kind::Found, file};
    }

    std::error_code ignored;
    if (is_spelt && fs::is_directory(file.parent_path(), ignored)) {
      return {Location::Kind::Missing, file};
    }
    if (!reference.is_own) {
      return {};
    }
  } else if (const std::optional<fs::path> mapped = map_through_sources(reference.path)) {
    const fs::path file = file_at(*mapped, reference);
    return {is_file(file) ? Location::Kind::Found : Location::Kind::Missing, file};
  }

  const fs::path wanted = is_spelt ? path : path / reference.default_name;
  if (const std::optional<fs::path> file = match_tail(wanted, reference.base)) {
    return {Location::Kind::Found, *file};
  }
  if (reference.is_own && is_file(reference.base / wanted.filename())) {
    deployed_at_[reference.base].insert(wanted.parent_path());
    return {Location::Kind::Found, reference.base / wanted.filename()};
  }
  if (const std::optional<fs::path> file = find_in_own_folder(wanted, reference.base)) {
    return {Location::Kind::Found, *file};
  }

  if (const std::optional<fs::path> folder = is_spelt ? likely_folder(wanted) : std::nullopt) {
    return {Location::Kind::Missing, *folder / wanted.filename()};
  }
  return {};
}

bool Locator::holds(const fs::path& file) const {
  std::error_code ignored;
  const fs::path real = fs::canonical(file, ignored);

  const auto is_in = [&](const fs::path& folder) {
    return !real.empty() && is_below(real, fs::weakly_canonical(folder, ignored));
  };
  return std::ranges::any_of(inputs_.search_folders, is_in) ||
         std::ranges::any_of(settings_.sources, is_in, &project::SourceMapping::folder);
}

std::optional<fs::path> Locator::map_through_sources(std::string_view uri) const {
  if (settings_.sources.empty()) {
    return std::nullopt;
  }

  const UriParts parts = split_uri(uri);
  std::optional<fs::path> mapped;
  std::size_t longest = 0;

  for (const project::SourceMapping& source : settings_.sources) {
    const UriParts prefix = split_uri(source.prefix);
    const bool applies = agree_if_given(prefix.scheme, parts.scheme) &&
                         agree_if_given(prefix.host, parts.host) &&
                         is_below(parts.path, prefix.path);

    if (applies && prefix.path.native().size() >= longest) {
      longest = prefix.path.native().size();
      mapped = source.folder / parts.path.lexically_relative(prefix.path);
    }
  }
  return mapped;
}

// An application that was found beside its properties shows where its folder is deployed.
std::optional<fs::path> Locator::find_in_own_folder(const fs::path& wanted,
                                                    const fs::path& base) const {
  for (fs::path folder = base; folder.has_relative_path(); folder = folder.parent_path()) {
    const auto known = deployed_at_.find(folder);
    if (known == deployed_at_.end()) {
      continue;
    }

    for (const fs::path& deployed : known->second) {
      const fs::path file = folder / wanted.lexically_relative(deployed);
      if (is_below(wanted, deployed) && is_file(file)) {
        return file;
      }
    }
  }
  return std::nullopt;
}

// Between equal tails, as in two copies of one tree, the nearer file wins.
std::optional<fs::path> Locator::match_tail(const fs::path& wanted, const fs::path& base) {
  const std::string path = (wanted.is_absolute() ? "" : "/") + wanted.native();
  std::span<const std::string> candidates;

  // From a folder and a name, one folder longer each time.
  for (std::size_t slash = path.rfind('/'); slash > 0 && candidates.size() != 1;) {
    slash = path.rfind('/', slash - 1);

    const auto matching = files_ending_with(std::string_view(path).substr(slash));
    if (matching.empty()) {
      break;
    }
    candidates = matching.front() == wanted.native() ? matching.first(1) : matching;
  }
  if (candidates.size() == 1) {
    return candidates.front();
  }

  std::optional<fs::path> nearest;
  std::size_t longest = 0;
  budget_.spend(candidates.size());

  for (const std::string& file : candidates) {
    const std::size_t length = shared_folder_length(file, base.native());
    if (length >= longest) {
      nearest = length == longest ? std::nullopt : std::optional<fs::path>(file);
      longest = length;
    }
  }
  return nearest;
}

// The folder of Oozie's files that should hold `wanted`, unless one of its name does.
std::optional<fs::path> Locator::likely_folder(const fs::path& wanted) {
  if (!folders_by_name_) {
    folders_by_name_.emplace();
    for (const char* extension : {".xml", ".properties"}) {
      for (const std::string& file : files_ending_with(extension)) {
        const fs::path folder = fs::path(file).parent_path();
        (*folders_by_name_)[folder.filename()].insert(folder);
      }
    }
  }

  const fs::path folder = wanted.parent_path();
  const auto alike = folders_by_name_->find(folder.filename());
  if (alike == folders_by_name_->end() ||
      !files_ending_with(("/" / folder.filename() / wanted.filename()).native()).empty()) {
    return std::nullopt;
  }

  budget_.spend(cost::value * alike->second.size());
  return *std::ranges::max_element(
      alike->second, {}, [&](const fs::path& other) { return shared_tail(other, folder); });
}

std::span<const std::string> Locator::files_ending_with(std::string_view tail) {
  if (!files_) {
    files_ = files_by_tail(inputs_, settings_);
  }

  const auto first = std::lower_bound(files_->begin(), files_->end(), tail, sorts_before_backwards);
  const auto has_tail = [&](const std::string& file) { return file.ends_with(tail); };
  return {first, std::partition_point(first, files_->end(), has_tail)};
}

std::optional<std::string> spelt_for_search(const ir::Text& path) {
  std::string spelt(path.literal_before(0));

  for (std::size_t index = 0; index < path.holes().size(); ++index) {
    const auto* called = std::get_if<plan::Call>(&path.holes()[index].piece);
    if (called == nullptr || called->function != plan::Function::User) {
      return std::nullopt;
    }
    spelt.append("?").append(path.literal_before(index + 1));
  }
  return spelt;
}

bool is_relative(std::string_view path) {
  // A path that starts with a variable that has no value is not known to be relative.
  return scheme_of(path).empty() && !path.starts_with('/') && !path.starts_with("${") &&
         !path.starts_with('?');
}

std::string_view scheme_of(std::string_view uri) {
  const std::size_t end = uri.find_first_of(":/");
  return end != uri.npos && uri.substr(end).starts_with(":/") ? uri.substr(0, end) : "";
}

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

}  // namespace pwc::frontend::oozie
