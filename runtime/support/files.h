// These read and write whole files. A call that fails leaves the reason in `errno`.

#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

namespace pwc::support {

// This is for a file that may be larger than the memory. It gives whether the file could be opened.
bool read_blocks(const std::filesystem::path& path,
                 const std::function<void(std::string_view)>& use);

// This reads from the open file's offset on, and leaves out what cannot be read.
std::string read_rest(int descriptor);

// The result is nothing unless the file can be read to its end. It may be a pipe.
std::optional<std::string> read_file(const std::filesystem::path& path);

std::error_code write_all(int descriptor, std::string_view bytes);

}  // namespace pwc::support
