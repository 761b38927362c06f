#include "compiler/frontend/pbc/syntax/sketch.h"

#include <algorithm>
#include <utility>

#include <absl/strings/ascii.h>

#include "compiler/frontend/pbc/syntax/characters.h"
#include "runtime/support/text.h"

namespace pwc::frontend::pbc {
namespace {

class Sketcher {
 public:
  explicit Sketcher(std::string_view text) : text_(text) {}

  Sketch read() {
    while (at_ < text_.size()) {
      open_.back().is_string ? read_in_string() : read_code();
    }

    const Open& last = open_.back();
    if (last.is_string) {
      sketch_.end = Sketch::End::String;
      sketch_.open_string = text_.substr(std::min(last.begin, text_.size()));
    }
    sketch_.open_call = last.call;
    sketch_.is_in_array = last.closer == ']';
    return std::move(sketch_);
  }

 private:
  // This is a bracket or a string that has not been closed.
  struct Open {
    char closer = '\0';
    std::string_view call;
    bool is_string = false;

    // The content of a string begins here, and so does its latest literal.
    std::size_t begin = 0;
    std::size_t literal = 0;

    // A heredoc has this in place of a closer.
    std::string_view terminator;

    // In `%w[...]`, each word is a string.
    bool has_words = false;
  };

  static char closer_of(char opener) {
    const std::size_t index = std::string_view("([{<").find(opener);
    return index == std::string_view::npos ? opener : ")]}>"[index];
  }

  static bool is_among(char byte, std::string_view bytes) {
    return bytes.find(byte) != std::string_view::npos;
  }

  std::string_view rest() const { return text_.substr(at_); }

  char peek(std::size_t ahead) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }

  void advance(std::size_t size) { at_ += std::min(size, text_.size() - at_); }

  std::string_view take_name() {
    const std::size_t begin = at_;
    while (is_identifier_byte(peek(0))) {
      ++at_;
    }
    return text_.substr(begin, at_ - begin);
  }

  void open_string(std::size_t opener_size, char closer, bool has_words = false) {
    advance(opener_size);
    open_.push_back({closer, open_.back().call, true, at_, at_, {}, has_words});
  }

  void end_literal() {
    const Open& string = open_.back();
    if (at_ > string.literal) {
      sketch_.literals.push_back(text_.substr(string.literal, at_ - string.literal));
    }
  }

  void end_string() {
    const Open& string = open_.back();

    end_literal();
    if (at_ > string.begin) {
      sketch_.strings.push_back({text_.substr(string.begin, at_ - string.begin), string.call});
    }
  }

  void close_string(std::size_t closer_size) {
    end_string();
    advance(closer_size);
    open_.pop_back();
    previous_ = '"';
  }

  // As Patriot evaluates strings again, `#{` counts in single quotes too.
  void read_in_string() {
    Open& string = open_.back();
    const bool starts_line = !string.terminator.empty() && text_[at_ - 1] == '\n';
    const std::string_view line = starts_line ? rest().substr(0, rest().find('\n')) : "";

    if (starts_line && support::trimmed(line) == string.terminator) {
      close_string(line.size());
    } else if (string.terminator.empty() && peek(0) == string.closer) {
      close_string(1);
    } else if (rest().starts_with("#{")) {
      end_literal();
      advance(2);
      open_.push_back({'}'});
    } else if (rest().starts_with("<%")) {
      end_literal();
      advance(rest().find("%>"));
      advance(2);
      string.literal = at_;
    } else if (string.has_words && absl::ascii_isspace(peek(0))) {
      end_string();
      string.literal = string.begin = ++at_;
    } else {
      advance(peek(0) == '\\' ? 2 : 1);
    }
  }

  void read_code() {
    const char byte = peek(0);

    if (is_identifier_byte(byte)) {
      read_name();
    } else if (byte == '#') {
      advance(rest().find('\n'));
      sketch_.end = at_ == text_.size() ? Sketch::End::Comment : Sketch::End::Code;
    } else if (byte == '\n') {
      end_line();
    } else if (byte == ' ' || byte == '\t') {
      ++at_;
    } else if (!read_start_of_string()) {
      read_sign();
    }
  }

  void end_line() {
    ++at_;
    if (!is_among(previous_, ",+\\") && !is_among(open_.back().closer, ")]")) {
      open_.back().call = open_.size() > 1 ? open_[open_.size() - 2].call : "";
    }
    is_in_parameters_ = false;

    if (!heredoc_.empty()) {
      open_string(0, '\0');
      open_.back().terminator = std::exchange(heredoc_, {});
    }
  }

  // A `/` or a `%` after a value is an operator.
  bool read_start_of_string() {
    const char byte = peek(0);
    const bool is_after_blank = at_ > 0 && text_[at_ - 1] == ' ';
    const bool starts_value =
        is_among(previous_, "(,[{=~|&!?:+") || (is_after_blank && peek(1) != ' ' && peek(1) != '=');

    if (byte == '"' || byte == '\'' || (byte == '/' && starts_value)) {
      open_string(1, byte);
    } else if (byte == '%' && is_among(peek(1), "wWiIqQr") && absl::ascii_ispunct(peek(2))) {
      open_string(3, closer_of(peek(2)), is_among(peek(1), "wWiI"));
    } else if (byte == '%' && starts_value && is_among(peek(1), "([{")) {
      open_string(2, closer_of(peek(1)));
    } else if (rest().starts_with("<<") &&
               (is_among(peek(2), "-~'\"") || absl::ascii_isupper(peek(2)))) {
      advance(is_among(peek(2), "-~") ? 3 : 2);
      const std::size_t quotes = is_among(peek(0), "'\"") ? 1 : 0;
      advance(quotes);
      heredoc_ = take_name();
      advance(quotes);
    } else {
      return false;
    }
    return true;
  }

  void read_sign() {
    const char sign = text_[at_++];

    if (is_among(sign, "([{")) {
      open_.push_back({closer_of(sign), open_.back().call});
    } else if (sign == open_.back().closer && open_.size() > 1) {
      open_.pop_back();
      open_.back().literal = at_;
    } else if (sign == ';') {
      open_.back().call = {};
    } else if (sign == '|') {
      is_in_parameters_ = !is_in_parameters_ && (previous_ == '{' || previous_name_ == "do");
    }

    previous_ = sign;
    if (sign != ':' && sign != '(') {
      previous_name_ = {};
    }
  }

  void read_name() {
    const std::string_view name = take_name();
    const std::string_view after =
        rest().substr(std::min(rest().find_first_not_of(' '), rest().size()));
    const bool is_assigned =
        after.starts_with('=') && (after.size() == 1 || !is_among(after[1], "=~>"));

    if (previous_name_ == "def" || previous_name_ == "batch_macro") {
      sketch_.functions.push_back(name);
    } else if (previous_ != '.' && (is_assigned || is_in_parameters_)) {
      sketch_.variables.push_back(name);
    } else if (previous_ != '.' && (takes_products(name) || takes_ruby_file(name))) {
      open_.back().call = name;
    }

    previous_ = name.back();
    previous_name_ = name;
  }

  std::string_view text_;
  std::size_t at_ = 0;
  Sketch sketch_;

  // The first entry stands for the whole text, and is never closed.
  std::vector<Open> open_{Open()};

  // These are the last byte of code that was no blank, and the name if it was part of one.
  char previous_ = '(';
  std::string_view previous_name_;

  // The body of this heredoc starts with the next line.
  std::string_view heredoc_;

  bool is_in_parameters_ = false;
};

}  // namespace

bool is_identifier_byte(char byte) {
  return syntax::is_name_part(byte) || byte == '@' || byte == '$';
}

Sketch sketch(std::string_view text) {
  return Sketcher(text).read();
}

}  // namespace pwc::frontend::pbc
