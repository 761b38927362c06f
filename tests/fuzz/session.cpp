#include "tests/fuzz/session.h"

#include <cstdlib>
#include <filesystem>
#include <memory>
#include <string>
#include <utility>

#include "compiler/lsp/framing.h"
#include "compiler/lsp/server.h"
#include "compiler/source/overlay.h"
#include "runtime/support/text.h"

namespace pwc::fuzz {
namespace {

class NoFiles final : public source::FileSystem {
 public:
  source::Status status(const std::filesystem::path&, source::Links) const override {
    return {.error = missing_};
  }

  source::Contents read(const std::filesystem::path&, std::size_t) const override {
    return {.error = missing_};
  }

  source::Listing list(const std::filesystem::path&) const override { return {.error = missing_}; }

  std::filesystem::path resolve(const std::filesystem::path& path) const override { return path; }

 private:
  std::error_code missing_ = make_error_code(std::errc::no_such_file_or_directory);
};

source::SharedFileSystem small_project() {
  auto files = std::make_shared<source::Overlay>(std::make_shared<NoFiles>());
  files->add_buffer("/project/pwc.toml", "dates = { first = 2016-02-20, last = 2016-03-20 }");
  files->add_buffer("/project/job.properties", "oozie.coord.application.path=a.xml\na=1");
  files->add_buffer("/project/maker.pbc",
                    "sh { name 'm'; produce [\"p_#{_date_}\"]; commands 'true' }");
  return files;
}

// The server outlives an exception of its own, but each is a fault.
void expect_no_internal_error(std::string_view message) {
  if (message.find(R"({"error":{"code":-32603,)") != std::string_view::npos) {
    std::abort();
  }
}

}  // namespace

void fuzz_session(std::string_view input) {
  std::string stream =
      lsp::framed(R"({"id": 0, "method": "initialize", "params": {"rootUri": "file:///project"}})");

  for (std::string_view rest = input; !rest.empty();) {
    stream += lsp::framed(support::take_until(rest, "\n"));
  }
  stream += input;

  lsp::serve({.read = [&] { return std::exchange(stream, {}); },
              .write = expect_no_internal_error,
              .enter_folder = [](const std::filesystem::path&) {},
              .file_system = small_project()});
}

}  // namespace pwc::fuzz
