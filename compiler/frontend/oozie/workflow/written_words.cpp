#include "compiler/frontend/oozie/workflow/written_words.h"

#include <algorithm>
#include <utility>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "compiler/frontend/oozie/workflow/words.h"
#include "compiler/ir/masked_text.h"

namespace pwc::frontend::oozie::workflow {
namespace {

bool is_word_end(std::string_view line, std::size_t at) {
  return at == line.size() || blanks.find(line[at]) != std::string_view::npos;
}

// A quote that stands alone is a character, as in Sqoop's `--enclosed-by "`, unless one blank is
// all that it encloses.
bool may_open(std::string_view line, std::size_t at, std::size_t word_begin) {
  const bool encloses_blank = at + 2 < line.size() && line[at + 2] == line[at];
  return (at == word_begin || line[at - 1] == '=') &&
         (!is_word_end(line, at + 1) || encloses_blank);
}

std::size_t find_closing_quote(std::string_view line, std::size_t opening) {
  std::size_t at = line.find(line[opening], opening + 1);
  while (at != std::string_view::npos && !is_word_end(line, at + 1)) {
    at = line.find(line[opening], at + 1);
  }
  return at;
}

// A new line starts as far in as the element's own.
std::string line_break_for(const xml::Element& element, const source::Files& files) {
  const source::File& file = files[element.location.file];
  const std::string_view line = file.line(file.position(element.location.begin).line);
  return "\n" + std::string(line.substr(0, line.find_first_not_of(blanks)));
}

// A new element would need the prefix too.
bool has_plain_tags(const xml::Element& element, const source::Files& files) {
  return element.end_tag.has_place() && element.attributes.empty() &&
         files.text(element.end_tag) == "</" + element.name + ">";
}

}  // namespace

std::string with_expressions_masked(std::string_view written) {
  std::string masked(written);
  bool is_inside = false;
  char open_quote = 0;

  for (std::size_t at = 0; at < written.size(); ++at) {
    const char byte = written[at];
    is_inside = is_inside || written.substr(at).starts_with("${");
    if (!is_inside) {
      continue;
    }

    masked[at] = ir::MaskedText::mask;
    if (open_quote != 0) {
      open_quote = byte == open_quote && written[at - 1] != '\\' ? '\0' : open_quote;
    } else if (byte == '"' || byte == '\'') {
      open_quote = byte;
    } else {
      is_inside = byte != '}';
    }
  }
  return masked;
}

std::vector<WrittenWord> written_words(std::string_view masked) {
  std::vector<WrittenWord> words;

  // A kind of quote that is not closed once is never closed later.
  std::string quotes = "\"'";

  for (std::size_t at = masked.find_first_not_of(blanks); at != std::string_view::npos;
       at = masked.find_first_not_of(blanks, at)) {
    WrittenWord& word = words.emplace_back(WrittenWord{at});

    for (; !is_word_end(masked, at); ++at) {
      if (quotes.find(masked[at]) == std::string::npos || !may_open(masked, at, word.begin)) {
        continue;
      }

      if (const std::size_t closing = find_closing_quote(masked, at); closing != masked.npos) {
        word.opening_quote = std::exchange(at, closing);
      } else {
        std::erase(quotes, masked[at]);
      }
    }
    word.end = at;
  }
  return words;
}

std::vector<std::string> meant_words(std::string_view written) {
  std::vector<std::string> meant;

  for (const WrittenWord& word : written_words(with_expressions_masked(written))) {
    std::string text(word.in(written));
    if (text == "\\") {
      continue;
    }

    if (word.is_all_quoted()) {
      const bool has_escapes = text.front() == '"';
      text = text.substr(1, text.size() - 2);

      // Sqoop's `$CONDITIONS` is escaped for a shell. Any other `\$` may be Oozie's own escape.
      if (has_escapes) {
        absl::StrReplaceAll({{"\\$CONDITIONS", "$CONDITIONS"}, {"\\\"", "\""}}, &text);
      }
    }
    meant.push_back(std::move(text));
  }
  return meant;
}

std::string_view last_name_in(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

bool is_shell(std::string_view program) {
  return program == "sh" || program == "bash" || program == "dash" || program == "ksh" ||
         program == "zsh";
}

bool is_shell_script(std::string_view name) {
  const std::size_t dot = name.rfind('.');
  return dot != std::string_view::npos && is_shell(name.substr(dot + 1));
}

std::string program_of(const Step& step) {
  const bool is_remote = step.work->name == "ssh";
  const auto part = std::ranges::find(step.parts, is_remote ? "command" : "exec", &Part::path);
  if (part == step.parts.end()) {
    return "";
  }

  const std::string line = part->evaluated.is_known()
                               ? ir::MaskedText(part->evaluated.value.text).bytes()
                               : with_expressions_masked(part->source->value);
  return std::string(last_name_in(is_remote ? line.substr(0, line.find_first_of(blanks)) : line));
}

std::optional<source::Edit> split_element(const Step& step, const Part& part,
                                          std::string_view first, std::string_view rest,
                                          const source::Files& files) {
  const auto child = std::ranges::find(step.work->children, part.source,
                                       [](const xml::Element& one) { return &one.text; });
  if (child == step.work->children.end() || !has_plain_tags(*child, files) ||
      files.text(child->text.location) != child->text.value ||
      child->text.value.find_first_of("<&") != std::string::npos) {
    return std::nullopt;
  }

  const xml::Element& element = *child;
  const std::string line_break = line_break_for(element, files);
  std::string elements;
  for (const std::string& word : meant_words(element.text.value)) {
    const bool is_first = elements.empty();
    elements += is_first ? "" : line_break;
    elements += fmt::format("<{0}>{1}</{0}>", is_first ? first : rest, word);
  }

  const source::Location whole{element.location.file, element.location.begin - 1,
                               element.end_tag.end};
  return source::Edit{whole, std::string(files.text(whole)), std::move(elements)};
}

std::optional<source::Edit> insert_after(const xml::Element& element, std::string_view added,
                                         const source::Files& files) {
  if (!has_plain_tags(element, files)) {
    return std::nullopt;
  }

  const source::Location after{element.end_tag.file, element.end_tag.end, element.end_tag.end};
  return source::Edit{after, "", line_break_for(element, files) + std::string(added)};
}

}  // namespace pwc::frontend::oozie::workflow
