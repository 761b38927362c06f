// Makes PBC files from a grammar in `random/`.
//
// In a grammar, a line `== NAME` starts a symbol, and each line after it is one of its forms. The
// first form must end the recursion. `«NAME»` stands for a form of that symbol, `«nothing»` for no
// text, and `⏎` for a line break. A line with `‹a b c›` is a form for each of those words.

#pragma once

#include <filesystem>
#include <fstream>
#include <map>
#include <optional>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

namespace pwc::frontend::pbc {

// A text, cut at its first pair of brackets.
struct Bracketed {
  std::string_view before;
  std::string_view inside;
  std::string_view after;
};

inline std::optional<Bracketed> find_brackets(std::string_view text, std::string_view open,
                                              std::string_view close) {
  const std::size_t start = text.find(open);
  if (start == std::string_view::npos) {
    return std::nullopt;
  }

  const std::size_t inside = start + open.size();
  const std::size_t end = text.find(close, inside);
  return Bracketed{text.substr(0, start), text.substr(inside, end - inside),
                   text.substr(end + close.size())};
}

class Grammar {
 public:
  explicit Grammar(const std::filesystem::path& path) {
    std::ifstream file(path);
    std::string symbol;

    for (std::string line; std::getline(file, line);) {
      if (line.starts_with("== ")) {
        symbol = line.substr(3);
      } else if (!line.empty() && !line.starts_with("//")) {
        add(forms_[symbol], absl::StrReplaceAll(line, {{"⏎", "\n"}}));
      }
    }
  }

  const std::vector<std::string>& forms_of(const std::string& symbol) const {
    return forms_.at(symbol);
  }

 private:
  static void add(std::vector<std::string>& forms, const std::string& line) {
    const std::optional<Bracketed> words = find_brackets(line, "‹", "›");
    if (!words) {
      forms.push_back(line);
      return;
    }

    const std::vector<std::string> choices = absl::StrSplit(std::string(words->inside), ' ');
    for (const std::string& word : choices) {
      forms.push_back(std::string(words->before) + word + std::string(words->after));
    }
  }

  std::map<std::string, std::vector<std::string>> forms_{{"nothing", {""}}};
};

class RandomProgram {
 public:
  RandomProgram(const Grammar& grammar, unsigned seed) : grammar_(grammar), random_(seed) {}

  // Gives a symbol just this form.
  void fix(const std::string& symbol, const std::string& form) { fixed_[symbol] = form; }

  std::string text(const std::string& symbol = "program") {
    return expand(choose(symbol, 0), 0) + "\n";
  }

 private:
  static constexpr int deepest = 6;

  const std::string& choose(const std::string& symbol, int depth) {
    if (fixed_.contains(symbol)) {
      return fixed_.at(symbol);
    }

    const std::vector<std::string>& forms = grammar_.forms_of(symbol);
    return forms[depth < deepest && forms.size() > 1 ? random_() % forms.size() : 0];
  }

  std::string expand(std::string_view form, int depth) {
    std::string text;

    while (const std::optional<Bracketed> symbol = find_brackets(form, "«", "»")) {
      text += symbol->before;
      text += expand(choose(std::string(symbol->inside), depth), depth + 1);
      form = symbol->after;
    }
    return text += form;
  }

  const Grammar& grammar_;
  std::mt19937 random_;
  std::map<std::string, std::string> fixed_;
};

}  // namespace pwc::frontend::pbc
