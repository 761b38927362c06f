// Several stores may be given one `--log-dir`. The first to use it keeps its files there, and each
// of the others in a folder of its own inside it.

#pragma once

#include <filesystem>

#include "runtime/store/address.h"

namespace pwc::process {

// The store's files are here unless `--log-dir` is given.
std::filesystem::path default_folder(store::Address address);

// The store's new attempts leave their files here. The second takes the folder if no store has yet.
std::filesystem::path own_folder(const store::Address& address);
std::filesystem::path claim_folder(const store::Address& address);

// An inner folder belongs to a store that was not the first.
bool is_inner_folder(const std::filesystem::path& folder);

}  // namespace pwc::process
