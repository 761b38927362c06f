#include "compiler/project/ignore_comments.h"

#include <algorithm>
#include <utility>

namespace pwc::project {
namespace {

constexpr std::string_view comment_mark = "pwc:";
constexpr std::string_view ignore_word = "ignore";
constexpr std::string_view blanks = " \t";
constexpr std::size_t nowhere = std::string_view::npos;

std::string_view without_indent(std::string_view text) {
  return text.substr(std::min(text.size(), text.find_first_not_of(blanks)));
}

std::size_t indent_of(std::string_view line) {
  return line.find_first_not_of(blanks);
}

bool is_blank(std::string_view text) {
  return indent_of(text) == nowhere;
}

// Hyphens at the end belong to XML's `-->`.
std::string_view first_word(std::string_view text) {
  const std::string_view word = text.substr(0, text.find_first_of(" \t,:;.()>"));
  return word.substr(0, word.find_last_not_of('-') + 1);
}

// The finder works on lines and not on tokens, so that one reading serves all three languages, and
// files that do not parse.
class CommentFinder {
 public:
  CommentFinder(const source::Files& files, source::FileId id)
      : file_(files[id]),
        id_(id),
        is_xml_(file_.path.native().ends_with(".xml")),
        is_properties_(file_.path.native().ends_with(".properties")) {}

  std::vector<IgnoreComment> find() {
    for (std::size_t at = file_.text.find(comment_mark); at != nowhere;) {
      const std::uint32_t number = file_.position(static_cast<std::uint32_t>(at)).line;
      const std::size_t line_start = file_.line_starts[number - 1];

      read_line(number, at - line_start);
      at = file_.text.find(comment_mark, line_start + file_.line(number).size());
    }
    return std::move(found_);
  }

 private:
  using Lines = std::pair<std::uint32_t, std::uint32_t>;

  std::uint32_t line_count() const { return static_cast<std::uint32_t>(file_.line_starts.size()); }

  // The result is the length of the comment sign that `text` ends with, or 0.
  std::size_t opener_at_end(std::string_view text) const {
    if (is_xml_) {
      return text.ends_with("<!--") ? 4 : 0;
    }
    return text.ends_with('#') || (is_properties_ && text.ends_with('!')) ? 1 : 0;
  }

  bool is_blank_or_comment(std::uint32_t number) const {
    const std::string_view text = without_indent(file_.line(number));
    if (is_xml_ && text.starts_with("<!--")) {
      return text.find("-->") != nowhere && is_blank(text.substr(text.find("-->") + 3));
    }
    return text.empty() || opener_at_end(text.substr(0, 1)) > 0;
  }

  void read_line(std::uint32_t number, std::size_t mark) {
    const std::string_view line = file_.line(number);
    const std::string_view before =
        line.substr(0, line.substr(0, mark).find_last_not_of(blanks) + 1);
    const std::string_view after = without_indent(line.substr(mark + comment_mark.size()));

    // In a properties file, only a whole line is a comment.
    const bool stands_alone = is_blank_or_comment(number);
    if (opener_at_end(before) == 0 || first_word(after) != ignore_word ||
        (is_properties_ && !stands_alone)) {
      return;
    }

    const Lines lines = stands_alone ? lines_under(number) : Lines{number, number};
    add_rules(after, lines);
  }

  // Names are separated by commas. What follows the last is the writer's reason.
  void add_rules(std::string_view directive, Lines lines) {
    std::string_view rest = directive.substr(ignore_word.size());

    for (bool has_next = true; has_next;) {
      rest = without_indent(rest);
      const std::string_view name = first_word(rest);
      const std::string_view shown = name.empty() ? first_word(directive) : name;

      const auto begin = static_cast<std::uint32_t>(shown.data() - file_.text.data());
      const auto end = static_cast<std::uint32_t>(begin + shown.size());
      found_.push_back({name, {id_, begin, end}, lines.first, lines.second});

      rest = without_indent(rest.substr(name.size()));
      has_next = rest.starts_with(',');
      rest.remove_prefix(has_next ? 1 : 0);
    }
  }

  // A comment covers the next line of code, and the lines that go on from it.
  Lines lines_under(std::uint32_t comment) {
    // `#interval` can have no comment above it or beside it.
    if (comment == 2 && file_.text.starts_with("#interval")) {
      return {1, 1};
    }

    // The comments of a stack cover the same lines.
    if (comment >= last_covered_.first) {
      std::uint32_t first = comment + 1;
      while (first <= line_count() && is_blank_or_comment(first)) {
        ++first;
      }
      last_covered_ = {first, first > line_count() ? first : end_of_statement(first)};
    }
    return last_covered_;
  }

  std::uint32_t end_of_statement(std::uint32_t first) const {
    std::uint32_t last = first;
    while (last < line_count() && goes_on(first, last + 1)) {
      ++last;
    }
    return last;
  }

  bool goes_on(std::uint32_t first, std::uint32_t number) const {
    if (is_properties_) {
      return file_.line(number - 1).ends_with('\\');
    }

    const std::string_view line = file_.line(number);
    const bool is_inside_tag = is_xml_ && !without_indent(line).starts_with('<');
    return is_inside_tag || indent_of(line) > indent_of(file_.line(first));
  }

  const source::File& file_;
  source::FileId id_;
  bool is_xml_;
  bool is_properties_;
  Lines last_covered_{0, 0};
  std::vector<IgnoreComment> found_;
};

}  // namespace

std::vector<IgnoreComment> find_ignore_comments(const source::Files& files, source::FileId file) {
  return CommentFinder(files, file).find();
}

}  // namespace pwc::project
