#pragma once

#include <span>
#include <string_view>

namespace pwc::console::page {

struct File {
  std::string_view path;
  std::string_view content_type;
  std::string_view text;
};

// These are "/index.html", which shows every view, and what it loads from "/assets/".
std::span<const File> files();

std::string_view openapi_json();

}  // namespace pwc::console::page
