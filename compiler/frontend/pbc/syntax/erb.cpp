#include "compiler/frontend/pbc/syntax/erb.h"

#include <utility>

#include <fmt/core.h>

#include "compiler/diagnostics/rules.h"
#include "compiler/frontend/pbc/syntax/characters.h"
#include "compiler/frontend/pbc/syntax/mistake.h"

namespace pwc::frontend::pbc {
namespace {

constexpr std::string_view template_blanks = " \t\n";

bool starts_with_word(std::string_view code, std::string_view word) {
  code.remove_prefix(std::min(code.find_first_not_of(template_blanks), code.size()));
  return code.starts_with(word) && (code == word || !syntax::is_name_part(code[word.size()]));
}

class ErbTranslator {
 public:
  ErbTranslator(std::string_view text, source::FileId file) : text_(text), file_(file) {}

  Code translate() {
    generate("", 0, 0);

    while (next_ < text_.size()) {
      const std::size_t open = std::min(text_.find("<%", next_), text_.size());

      if (text_.substr(open).starts_with("<%%")) {
        write_text(open + 2);
        ++next_;
      } else {
        write_text(open);
        write_tag();
      }
    }

    return std::move(code_);
  }

 private:
  void write_text(std::size_t end) {
    const std::size_t begin = std::exchange(next_, end);

    // No statement may stand between `case` and its first `when`.
    const bool is_blank = text_.find_first_not_of(template_blanks, begin) >= end;
    if (begin < end && !(awaits_when_ && is_blank)) {
      generate(fmt::format("__erb_text({}, {})\n", begin, end), begin, end);
    }
  }

  void write_tag() {
    if (next_ == text_.size()) {
      return;
    }

    const std::size_t open = next_;
    const std::string_view opener = text_.substr(open, 3);
    const std::size_t begin = open + (opener == "<%=" || opener == "<%#" ? 3 : 2);
    const std::size_t end = find_closer(open, begin);
    next_ = end + 2;

    if (opener == "<%#") {
      return;
    }
    refuse_trimming(open, begin, end);

    // The code gets a line end of its own, since it may end in a comment.
    if (opener == "<%=") {
      generate("__erb_value((", open, begin);
      copy_code(begin, end);
      generate(fmt::format("\n), {}, {})\n", open, next_), end, next_);
    } else {
      copy_code(begin, end);
      generate("\n", end, next_);
    }

    const std::string_view code = text_.substr(begin, end - begin);
    awaits_when_ = starts_with_word(code, "case") && code.find("when") == std::string_view::npos;
  }

  std::size_t find_closer(std::size_t open, std::size_t begin) const {
    std::size_t end = text_.find("%>", begin);
    while (end != std::string_view::npos && end > begin && text_[end - 1] == '%') {
      end = text_.find("%>", end + 2);
    }

    if (end == std::string_view::npos) {
      fail(open, begin, "this tag is never closed",
           "end it with `%>`; for a plain `<%`, write `<%%`");
    }
    return end;
  }

  void refuse_trimming(std::size_t open, std::size_t begin, std::size_t end) const {
    constexpr std::string_view help = "remove the `-`; blank lines in the output do no harm";

    if (text_.substr(open).starts_with("<%-")) {
      fail(open, open + 3, "templates have no trim mode, so `<%-` is not a tag", help);
    }
    if (end > begin && text_[end - 1] == '-') {
      fail(end - 1, end + 2, "templates have no trim mode, so `-%>` does not end a tag", help);
    }
  }

  // Inside a tag, `%%>` stands for `%>`.
  void copy_code(std::size_t begin, std::size_t end) {
    while (begin < end) {
      const std::string_view rest = text_.substr(begin, end - begin);
      const std::string_view piece = rest.substr(0, rest.find("%%>"));

      append(piece, {.origin = location(begin, begin + piece.size()), .is_copy = true});
      begin += piece.size() + 1;
    }
  }

  void generate(std::string_view code, std::size_t begin, std::size_t end) {
    append(code, {.origin = location(begin, end), .is_copy = false});
  }

  void append(std::string_view code, Segment segment) {
    segment.offset = static_cast<std::uint32_t>(code_.text.size());
    code_.segments.push_back(segment);
    code_.text += code;
  }

  source::Location location(std::size_t begin, std::size_t end) const {
    return {file_, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
  }

  [[noreturn]] void fail(std::size_t begin, std::size_t end, std::string message,
                         std::string_view help) const {
    diagnostics::Diagnostic error{.rule = &diagnostics::rules::syntax,
                                  .message = std::move(message),
                                  .location = location(begin, end)};
    error.help(std::string(help));
    throw syntax::Mistake{std::move(error)};
  }

  std::string_view text_;
  source::FileId file_;
  std::size_t next_ = 0;
  bool awaits_when_ = false;
  Code code_;
};

}  // namespace

std::variant<Code, diagnostics::Diagnostic> translate_erb(std::string_view text,
                                                          source::FileId file) {
  try {
    return ErbTranslator(text, file).translate();
  } catch (syntax::Mistake& mistake) {
    return std::move(mistake.diagnostic);
  }
}

}  // namespace pwc::frontend::pbc
