#include "runtime/console/page/page.h"

#include <array>

#include "embedded/console_html.h"
#include "embedded/console_icon.h"
#include "embedded/console_script.h"
#include "embedded/console_style.h"
#include "embedded/openapi.h"

namespace pwc::console::page {

std::span<const File> files() {
  static constexpr std::array all{
      File{"/index.html", "text/html; charset=utf-8", embedded::console_html},
      File{"/assets/console.js", "text/javascript; charset=utf-8", embedded::console_script},
      File{"/assets/console.css", "text/css; charset=utf-8", embedded::console_style},
      File{"/assets/icon.svg", "image/svg+xml", embedded::console_icon},
  };
  return all;
}

std::string_view openapi_json() {
  return embedded::openapi;
}

}  // namespace pwc::console::page
