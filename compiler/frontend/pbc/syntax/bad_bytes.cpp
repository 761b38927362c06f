#include "compiler/frontend/pbc/syntax/bad_bytes.h"

#include <algorithm>
#include <optional>

#include "compiler/diagnostics/rules.h"
#include "compiler/frontend/pbc/syntax/lexer.h"
#include "compiler/source/decoding.h"

namespace pwc::frontend::pbc {
namespace {

std::optional<source::Location> first_replaced_in_code(const source::File& file) {
  const source::Location whole{file.id, 0, static_cast<std::uint32_t>(file.text.size())};
  const syntax::Tokens tokens = syntax::lex({file.text, {{0, whole}}});

  for (const syntax::Token& token : tokens.list) {
    if (const auto place = file.replaced_in({file.id, token.place.begin, token.place.end})) {
      return place;
    }
  }

  // A literal's text need not lie within its token, as that of a heredoc does not.
  for (const std::string& text : tokens.texts) {
    const std::size_t at = text.find(source::replacement_character);
    if (at != std::string::npos) {
      const std::size_t line = text.rfind('\n', at) + 1;
      const std::size_t written = file.text.find(text.substr(line, at + 1 - line));
      return file.replaced_in(
          {file.id, written < whole.end ? static_cast<std::uint32_t>(written) : 0, whole.end});
    }
  }
  return std::nullopt;
}

}  // namespace

bool check_usable_as_code(const source::Files& files, source::FileId id,
                          diagnostics::Diagnostics& out) {
  const source::File& file = files[id];
  if (file.replaced.empty()) {
    return diagnostics::check_usable(files, id, out);
  }

  const std::optional<source::Location> place = first_replaced_in_code(file);
  if (place) {
    out.report(diagnostics::rules::encoding, *place,
               "these bytes are not UTF-8, which only a comment may have")
        .help("save the file as UTF-8, or convert it with `iconv -f ENCODING -t UTF-8`");
  }
  return !place;
}

}  // namespace pwc::frontend::pbc
