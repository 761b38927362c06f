#include "compiler/frontend/oozie/workflow/project_files.h"

#include <algorithm>
#include <array>
#include <fstream>
#include <iterator>

#include "compiler/frontend/oozie/submission/secrets.h"

namespace pwc::frontend::oozie::workflow {
namespace {

constexpr auto key_extensions =
    std::to_array<std::string_view>({".jceks", ".jks", ".key", ".keytab", ".p12", ".pem", ".pfx"});

bool is_named_for_keys(const std::filesystem::path& file) {
  return std::ranges::find(key_extensions, file.extension().native()) != key_extensions.end() ||
         is_secret_name(file.filename().native()) || is_secret_name(file.stem().native());
}

// As its bytes are, since it need not be text.
std::optional<std::string> read_bytes(const std::filesystem::path& file) {
  std::error_code error;
  std::ifstream stream(file, std::ios::binary);
  if (!stream || std::filesystem::file_size(file, error) > source::max_file_size) {
    return std::nullopt;
  }
  return std::string(std::istreambuf_iterator<char>(stream), {});
}

// Such as a hive-site.xml with the metastore's password, or a private key.
bool shows_keys(const std::string& bytes) {
  return bytes.find("PRIVATE KEY-----") != std::string::npos ||
         bytes.find("assword</name>") != std::string::npos;
}

}  // namespace

std::optional<std::filesystem::path> ProjectFiles::find(const ir::Text& path,
                                                        const std::filesystem::path& folder) {
  const std::optional<std::string> spelt = spelt_for_search(path);
  if (!spelt) {
    return std::nullopt;
  }

  const Location location = session_.locator.find({*spelt, "", folder});
  const bool is_held =
      location.kind == Location::Kind::Found && session_.locator.holds(location.file);
  return is_held ? std::optional(location.file) : std::nullopt;
}

std::optional<plan::TextId> ProjectFiles::content_of(const std::filesystem::path& file) {
  const auto [entry, is_new] = contents_.try_emplace(file);

  if (is_new && !is_named_for_keys(file)) {
    const std::optional<std::string> bytes = read_bytes(file);
    if (bytes && !shows_keys(*bytes)) {
      entry->second = session_.context.program.texts().store(*bytes);
    }
  }
  return entry->second;
}

std::vector<std::filesystem::path> ProjectFiles::files_in(
    const std::filesystem::path& folder) const {
  std::vector<std::filesystem::path> files;
  std::error_code ignored;

  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    const bool is_hidden = entry.path().filename().native().starts_with('.');
    if (!is_hidden && is_file(entry.path()) && session_.locator.holds(entry.path())) {
      files.push_back(entry.path());
    }
  }

  std::ranges::sort(files);
  return files;
}

}  // namespace pwc::frontend::oozie::workflow
