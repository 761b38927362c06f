#include "compiler/ir/home.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include "runtime/support/shell_words.h"
#include "runtime/support/utf8.h"

namespace pwc::ir {

std::vector<std::string> spellings_of_home(const std::string& home) {
  std::string escaped;
  for (const char byte : home) {
    if (!absl::ascii_isalnum(byte) && !absl::StrContains("_-.,:+/@", byte) &&
        !support::continues_character(byte)) {
      escaped += '\\';
    }
    escaped += byte;
  }
  return {home, support::escape_quotes(home), escaped};
}

}  // namespace pwc::ir
