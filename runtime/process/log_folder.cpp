#include "runtime/process/log_folder.h"

#include <string>

#include <fmt/core.h>
#include <unistd.h>
#include <xxhash.h>

namespace pwc::process {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view inner_prefix = "pwc-store-";

// A link is made in one step, and outlasts a clean-up of old files. It leads to an empty folder
// that is named after the store, since tools that copy or search stumble over a dangling one.
constexpr const char* claim_link = "logs/.store";

fs::path real_path(const fs::path& path) {
  std::error_code unresolved;
  return fs::weakly_canonical(path / "", unresolved) / "";
}

// A file is known by the way to it from the folder, so that the two can move together.
std::string name_of_store(const store::Address& address, const fs::path& folder) {
  const std::string identity =
      address.server ? fmt::format("{}:{}:{}/{}", address.server->host, address.server->port,
                                   address.server->socket, address.server->database)
                     : default_folder(address).lexically_relative(real_path(folder)).string();
  return fmt::format("{}{:016x}", inner_prefix, XXH64(identity.data(), identity.size(), 0));
}

fs::path choose_folder(const store::Address& address, bool claims) {
  fs::path folder = store::files_of(address);
  if (real_path(folder) == real_path(default_folder(address))) {
    return folder;
  }

  // The folder beside another store is taken, though it has no link.
  const std::string name = name_of_store(address, folder);
  std::error_code error;
  if (real_path(folder).parent_path().extension() == ".files" || fs::exists(folder / name, error)) {
    return folder / name;
  }

  const fs::path link = folder / claim_link;
  if (claims && !fs::is_symlink(link, error)) {
    fs::create_directories(link.parent_path(), error);
    if (::symlink(("." + name).c_str(), link.c_str()) == 0) {
      fs::create_directory(link.parent_path() / ("." + name), error);
    }
  }

  const fs::path holder = fs::read_symlink(link, error);
  return holder == "." + name || (holder.empty() && !claims) ? folder : folder / name;
}

}  // namespace

fs::path default_folder(store::Address address) {
  address.files.clear();
  return store::files_of(address);
}

fs::path own_folder(const store::Address& address) {
  return choose_folder(address, /*claims=*/false);
}

fs::path claim_folder(const store::Address& address) {
  return choose_folder(address, /*claims=*/true);
}

bool is_inner_folder(const fs::path& folder) {
  return folder.filename().native().starts_with(inner_prefix);
}

}  // namespace pwc::process
