#include "compiler/lsp/uris.h"

#include <climits>

#include "runtime/support/escapes.h"
#include "runtime/support/uri.h"

namespace pwc::lsp {

namespace fs = std::filesystem;

std::optional<fs::path> path_in_uri(std::string_view uri) {
  if (support::scheme_of(uri) != "file") {
    return std::nullopt;
  }

  const std::string text = support::percent_decoded(support::split_uri(uri).path);
  if (!text.starts_with('/') || text.size() >= PATH_MAX || text.find('\0') != std::string::npos) {
    return std::nullopt;
  }

  const fs::path path = fs::path(text).lexically_normal();
  return path.has_filename() ? path : path.parent_path();
}

bool is_within(const fs::path& path, const fs::path& folder) {
  const std::string& text = path.native();
  const std::string& start = folder.native();
  return text.starts_with(start) &&
         (text.size() == start.size() || start == "/" || text[start.size()] == '/');
}

fs::path Uris::add_file(const fs::path& spelt) {
  return spelt.has_filename() ? add_folder(spelt.parent_path()) / spelt.filename() : spelt;
}

// The spelling is noted for the folder at which it starts to differ, so that it serves the files
// beside this one too.
fs::path Uris::add_folder(const fs::path& spelt) {
  fs::path real = real_folder(spelt);

  if (real != spelt) {
    fs::path link = spelt;
    while (real_folder(link.parent_path()) / link.filename() == real_folder(link) &&
           link.has_relative_path()) {
      link = link.parent_path();
    }
    spellings_[real_folder(link)] = link;
  }
  return real;
}

fs::path Uris::real_path(const fs::path& path) {
  return real_folder(path.parent_path()) / path.filename();
}

std::string Uris::uri_of(const fs::path& real) const {
  fs::path spelt = real;

  // A folder comes before those within it, so the last that fits is the nearest.
  for (const auto& [folder, spelling] : spellings_) {
    if (is_within(real, folder)) {
      spelt = spelling / real.lexically_relative(folder);
    }
  }
  return "file://" + support::percent_encoded(spelt.native(), "/-._~");
}

const fs::path& Uris::real_folder(const fs::path& folder) {
  const auto [entry, is_new] = real_folders_.try_emplace(folder.native());
  if (is_new) {
    const fs::path resolved = file_system_->resolve(folder);
    entry->second = resolved.empty() ? folder : resolved;
  }
  return entry->second;
}

}  // namespace pwc::lsp
