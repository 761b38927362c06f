// The language server answers an editor, by the Language Server Protocol 3.17.

#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "compiler/driver/compile.h"

namespace pwc::lsp {

// The host is all that the server has of its process.
struct Host {
  // This waits for some bytes of the client's, and gives none at their end. It has its own thread.
  std::function<std::string()> read;

  std::function<void(std::string_view)> write;

  // The compiler takes some paths from the current folder, so each project is compiled in its own.
  std::function<void(const std::filesystem::path&)> enter_folder;

  source::SharedFileSystem file_system = source::disk();
  driver::Options compiler;
};

// This serves until `exit`, or the end of the input. The result says whether `shutdown` came first.
bool serve(const Host& host);

}  // namespace pwc::lsp
