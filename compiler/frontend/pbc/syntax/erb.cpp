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
  ErbTranslator(std::string_view text, source::FileId file, const ErbStyle& style)
      : text_(text), file_(file), style_(style) {}

  Code translate() {
    generate("", 0, 0);

    while (next_ < text_.size()) {
      const std::size_t open = find_opener();
      const std::string_view opener = text_.substr(open, 3);

      if (opener == "<%%") {
        write_text(open + 2);
        ++next_;
      } else if (opener.starts_with('%')) {
        write_text(open);
        write_code_line();
      } else {
        write_text(opener == "<%-" ? before_indentation(open) : open);
        next_ = open;
        write_tag();
      }
    }

    return std::move(code_);
  }

 private:
  using Trim = ErbStyle::Trim;

  bool starts_line(std::size_t offset) const { return offset == 0 || text_[offset - 1] == '\n'; }

  std::size_t find_opener() const {
    for (std::size_t sign = text_.find('%', next_); sign != std::string_view::npos;
         sign = text_.find('%', sign + 1)) {
      if (sign > next_ && text_[sign - 1] == '<') {
        return sign - 1;
      }
      if (style_.has_code_lines && starts_line(sign)) {
        return sign;
      }
    }
    return text_.size();
  }

  // Without code lines, Ruby also drops the blanks between another tag and a `<%-`.
  std::size_t before_indentation(std::size_t open) const {
    std::size_t begin = open;
    while (begin > next_ && (text_[begin - 1] == ' ' || text_[begin - 1] == '\t')) {
      --begin;
    }
    return starts_line(begin) || (begin == next_ && !style_.has_code_lines) ? begin : open;
  }

  void write_text(std::size_t end) {
    const std::size_t begin = std::exchange(next_, end);

    // No statement may stand between `case` and its first `when`.
    const bool is_blank = text_.find_first_not_of(template_blanks, begin) >= end;
    if (begin < end && !(awaits_when_ && is_blank)) {
      generate(fmt::format("{}__erb_text({}, {})\n", style_.writer, begin, end), begin, end);
    }
  }

  // A line that starts with `%%` is text, less one of the two.
  void write_code_line() {
    const std::size_t begin = ++next_;
    if (text_.substr(begin).starts_with('%')) {
      return;
    }

    const std::size_t end = std::min(text_.find('\n', begin), text_.size());
    next_ = std::min(end + 1, text_.size());
    write_statement(begin, end, next_);
  }

  void write_tag() {
    if (next_ == text_.size()) {
      return;
    }

    const std::size_t open = next_;
    const std::string_view opener = text_.substr(open, 3);
    const std::size_t begin =
        open + (opener == "<%=" || opener == "<%#" || opener == "<%-" ? 3 : 2);
    const std::size_t closer = find_closer(open, begin);

    const bool has_dash = closer > begin && text_[closer - 1] == '-';
    const std::size_t end = closer - (has_dash ? 1 : 0);
    const std::size_t after = closer + 2;
    next_ = after + (drops_line_end(closer, has_dash) ? line_end_size(after) : 0);

    if (opener == "<%#") {
      return;
    }
    if (style_.trim != Trim::AtDashes) {
      refuse_trimming(open, begin, closer);
    }

    // The code gets a line end of its own, since it may end in a comment.
    if (opener == "<%=") {
      generate(style_.writer + "__erb_value((", open, begin);
      copy_code(begin, end);
      generate(fmt::format("\n), {}, {})\n", open, after), end, after);
      awaits_when_ = false;
    } else {
      write_statement(begin, end, after);
    }
  }

  void write_statement(std::size_t begin, std::size_t end, std::size_t after) {
    copy_code(begin, end);
    generate("\n", end, after);

    const std::string_view code = text_.substr(begin, end - begin);
    awaits_when_ = starts_with_word(code, "case") && code.find("when") == std::string_view::npos;
  }

  std::size_t line_end_size(std::size_t offset) const {
    const std::string_view rest = text_.substr(offset);
    return rest.starts_with("\r\n") ? 2 : rest.starts_with('\n') ? 1 : 0;
  }

  bool drops_line_end(std::size_t closer, bool has_dash) const {
    if (style_.trim != Trim::WholeLines || line_end_size(closer + 2) == 0) {
      return style_.trim == Trim::AfterTags || (style_.trim == Trim::AtDashes && has_dash);
    }

    const std::string_view line = text_.substr(text_.rfind('\n', closer) + 1);
    return line.starts_with("<%") && !line.starts_with("<%%");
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
    const std::string_view help = style_.could_trim
                                      ? "give `ERB.new` the option `trim_mode: '-'`"
                                      : "remove the `-`; blank lines in the output do no harm";
    const std::string_view lead =
        style_.could_trim ? "this template has no trim mode `-`" : "templates have no trim mode";

    if (text_.substr(open).starts_with("<%-")) {
      fail(open, open + 3, fmt::format("{}, so `<%-` is not a tag", lead), help);
    }
    if (end > begin && text_[end - 1] == '-') {
      fail(end - 1, end + 2, fmt::format("{}, so `-%>` does not end a tag", lead), help);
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
  const ErbStyle& style_;
  std::size_t next_ = 0;
  bool awaits_when_ = false;
  Code code_;
};

}  // namespace

std::variant<Code, diagnostics::Diagnostic> translate_erb(std::string_view text,
                                                          source::FileId file,
                                                          const ErbStyle& style) {
  try {
    return ErbTranslator(text, file, style).translate();
  } catch (syntax::Mistake& mistake) {
    return std::move(mistake.diagnostic);
  }
}

}  // namespace pwc::frontend::pbc
