#include "compiler/secrets/setting_lines.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include <absl/strings/ascii.h>

#include "compiler/secrets/commands.h"
#include "runtime/support/text.h"

namespace pwc::secrets {
namespace {

bool is_continued(std::string_view line) {
  line.remove_suffix(line.ends_with('\r') ? 1 : 0);
  return (line.size() - (line.find_last_not_of('\\') + 1)) % 2 == 1;
}

bool is_comment(std::string_view line) {
  return without_blanks(line).find_first_of("#!;") == 0;
}

bool starts_with_any(std::string_view text, std::string_view bytes) {
  return !text.empty() && bytes.find(text.front()) != std::string_view::npos;
}

bool starts_with_url(std::string_view text) {
  const auto scheme_end = std::ranges::find_if_not(text, absl::ascii_isalnum);
  return std::string_view(scheme_end, text.end()).starts_with("://");
}

// The search reads the settings of one file, of which a line may have several.
class LineSearch {
 public:
  LineSearch(const Names& names, Format format) : names_(names), format_(format) {}

  // A setting that is commented out gives its password away no less.
  Finds run(std::string_view text) {
    while (!text.empty()) {
      line_ = take_line(text);
      below_ = text;
      is_comment_ = is_comment(line_);
      is_inline_ = false;

      line_.remove_prefix(std::min(line_.find_first_not_of("#!;- \t"), line_.size()));
      if (!read_whole_line()) {
        read_pairs();
      }
    }
    return std::move(finds_);
  }

 private:
  struct Value {
    std::string_view text;
    char quote = 0;

    // A value is sure if every program that may read the file takes just this text for it.
    bool is_sure = true;
  };

  // A properties file has one setting a line, and so has a line where a blank stands for the sign.
  bool read_whole_line() {
    const std::string_view name = line_.substr(0, line_.find_first_of("=: \t"));
    const std::string_view rest = without_blanks(line_.substr(name.size()));
    const bool has_sign = starts_with_any(rest, is_comment_ ? "=" : "=:");

    if (format_ == Format::Properties) {
      const Value value{without_quotes(without_blanks(rest.substr(has_sign ? 1 : 0)))};
      add(has_sign || !is_comment_ ? find_in_setting(names_, name, value.text) : Finds(), value);
      return true;
    }

    const bool is_one_word = rest.find_first_of(blank_bytes) == rest.npos;
    const bool has_pairs =
        line_.find_first_of("=:") != line_.npos && !(is_one_word && names_.is_secret(name, rest));
    if (has_sign || has_pairs || is_comment_ || starts_with_any(line_, "\"'")) {
      return false;
    }

    line_ = rest;
    read_value_of(name);
    return true;
  }

  void read_pairs() {
    std::string_view name;

    while (!(line_ = without_blanks(line_)).empty()) {
      if (starts_with_any(line_, is_comment_ ? "=" : "=:")) {
        line_ = without_blanks(line_.substr(1));
        read_value_of(std::exchange(name, {}));
      } else if (starts_with_any(line_, "\"'")) {
        const Value string = take_quoted();
        name = string.text;
        add(find_in_command(names_, std::array{string.text}), string);
      } else if (starts_with_url(line_)) {
        read_value_of("");
      } else {
        is_inline_ = is_inline_ || line_.starts_with('{');
        is_comment_ = is_comment_ || line_.starts_with('#');

        const std::size_t end = starts_with_any(line_, "{[,") ? 1 : line_.find_first_of("=: \t", 1);
        name = line_.substr(0, end);
        line_.remove_prefix(name.size());
      }
    }
  }

  void read_value_of(std::string_view key) {
    // Kubernetes and others list a variable as its `name` and its `value`.
    const std::string_view name = key == "value" ? std::exchange(listed_name_, {}) : key;

    if (starts_with_any(line_, "{[") && !line_.starts_with("{{") && !is_plain_secret(name)) {
      is_inline_ = true;
      return;
    }

    const std::string_view rest = line_;
    const Value value = starts_with_any(line_, "\"'") ? take_quoted() : take_bare();
    listed_name_ = key == "name" || key == "key" ? value.text : listed_name_;

    // A comment may follow a value that is no secret, such as `true`.
    Finds finds = find_in_setting(names_, name, value.text);
    if (!value.is_sure && find_in_setting(names_, name, before_comment(value.text)).empty()) {
      finds.clear();
    }

    // A JAAS login goes on with further settings.
    if (finds.empty() && value.quote == 0 && rest.find("=\"") < value.text.size()) {
      line_ = rest.substr(std::min(rest.find_first_of(blank_bytes), value.text.size()));
    }
    add(std::move(finds), value);
  }

  // In INI and its like, a bracket is a byte as any other.
  bool is_plain_secret(std::string_view name) const {
    return format_ != Format::Yaml && format_ != Format::Toml && line_.size() > 1 &&
           names_.is_secret(name, line_);
  }

  static std::string_view before_comment(std::string_view text) {
    return without_blanks(text.substr(0, text.find(" #")));
  }

  Value take_quoted() {
    const char quote = line_.front();
    const bool is_doubled = quote == '\'' && format_ == Format::Yaml;

    std::size_t end = 1;
    while (end < line_.size()) {
      const bool is_escape =
          is_doubled ? line_.substr(end).starts_with("''") : quote == '"' && line_[end] == '\\';
      if (!is_escape && line_[end] == quote) {
        break;
      }
      end += is_escape ? 2 : 1;
    }

    const std::string_view after = line_.substr(std::min(end + 1, line_.size()));
    if (end >= line_.size() || !(after.empty() || starts_with_any(after, " \t,;:=}])"))) {
      return {std::exchange(line_, {}).substr(1), quote, false};
    }
    return {std::exchange(line_, after).substr(1, end - 1), quote};
  }

  Value take_bare() {
    const std::string_view all =
        line_.substr(0, is_inline_ ? line_.find_first_of(",}]") : line_.npos);
    const std::string_view text = before_comment(all);
    line_.remove_prefix(all.size());

    if (format_ == Format::Yaml) {
      return yaml_value(text.starts_with('#') ? text.substr(0, 0) : text);
    }

    // Some readers of INI know comments after a value, and others do not.
    const bool is_sure = format_ == Format::Env || text == without_blanks(all);
    return {is_sure ? text : all, 0, is_sure};
  }

  Value yaml_value(std::string_view text) const {
    std::string_view below = below_;
    const std::string_view next = without_blanks(support::take_until(below, "\n"));
    const bool is_scalar_below =
        text.empty() && next.find(':') == next.npos && !starts_with_any(next, "-#") && !is_comment_;

    if (is_scalar_below || (starts_with_any(text, "|>") && text.size() <= 3)) {
      return {next, 0, false};
    }

    // These begin an alias, an anchor and a tag.
    return text.starts_with('*') ? Value{} : Value{text, 0, !starts_with_any(text, "&!")};
  }

  Escaping escaping_of(const Found& found, const Value& value) const {
    if (format_ == Format::Env && value.quote == 0) {
      return Escaping::ShellWord;
    }
    if (format_ == Format::Env) {
      return value.quote == '"' ? Escaping::ShellQuotes : Escaping::ShellApostrophes;
    }

    if (value.quote == '"' && (format_ == Format::Yaml || format_ == Format::Toml)) {
      return Escaping::Backslashes;
    }
    if (format_ == Format::Yaml && value.quote == '\'') {
      return Escaping::DoubledApostrophes;
    }
    if (format_ == Format::Yaml && found.value == value.text) {
      return Escaping::NewQuotes;
    }
    return format_ == Format::Properties ? Escaping::Properties : Escaping::None;
  }

  void add(Finds finds, const Value& value) {
    for (Found& found : finds) {
      const bool is_variable =
          format_ == Format::Env && value.quote != '\'' && found.value.starts_with('$');
      const bool is_type = format_ == Format::Yaml && is_type_name(found.value);
      const bool is_new = finds_.empty() || finds_.back().value.end() <= found.value.begin();
      if (is_variable || is_type || !is_new) {
        continue;
      }

      const bool is_whole = found.value.end() == value.text.end();
      found.escaping = escaping_of(found, value);
      found.is_in_comment = is_comment_;
      found.is_unsure = !is_comment_ && (format_ == Format::UnknownSettings ||
                                         (!value.is_sure && (is_whole || value.quote != 0)));
      finds_.push_back(std::move(found));
    }
  }

  const Names& names_;
  Format format_;
  Finds finds_;

  // These hold what is left of the line, and the lines below it.
  std::string_view line_;
  std::string_view below_;

  bool is_comment_ = false;

  // This is set once the line has opened a table or a list, where a comma ends a value.
  bool is_inline_ = false;

  std::string_view listed_name_;
};

}  // namespace

Finds find_in_setting_lines(const Names& names, Format format, std::string_view text) {
  return LineSearch(names, format).run(text);
}

bool has_only_setting_lines(std::string_view text) {
  const auto is_of_name = [](char byte) {
    return absl::ascii_isalnum(byte) || byte == '.' || byte == '_' || byte == '-';
  };

  while (!text.empty()) {
    std::string_view line = take_line(text);
    line.remove_prefix(line.starts_with("export ") ? 7 : 0);

    const std::size_t sign = line.find_first_of("=:");
    const bool is_setting =
        sign != line.npos && std::ranges::all_of(without_blanks(line.substr(0, sign)), is_of_name);
    if (!is_setting && !line.empty() && !is_comment(line) && !line.starts_with('[')) {
      return false;
    }
  }
  return true;
}

std::string_view take_line(std::string_view& text) {
  const std::string_view first = support::take_until(text, "\n");
  std::string_view last = first;

  while (is_continued(last) && !text.empty() && !is_comment(first)) {
    last = support::take_until(text, "\n");
  }
  return without_blanks({first.begin(), last.end()});
}

}  // namespace pwc::secrets
