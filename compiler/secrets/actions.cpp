#include "compiler/secrets/actions.h"

#include <array>
#include <vector>

#include "compiler/secrets/commands.h"

namespace pwc::secrets {
namespace {

constexpr auto word_elements =
    std::to_array<std::string_view>({"exec", "command", "arg", "args", "argument"});

constexpr auto assignment_elements =
    std::to_array<std::string_view>({"param", "env-var", "java-opt"});

Finds find_in_words(const Names& names, std::string_view type,
                    std::span<const ActionElement> elements) {
  std::vector<std::string_view> words;
  std::vector<std::string_view> whole_words;
  bool is_line = false;

  if (type != "shell" && type != "ssh") {
    words.push_back(type == "hive2" ? "beeline" : type);
  }
  for (const ActionElement& element : elements) {
    if (is_among(element.name, word_elements)) {
      (type == "ssh" && element.name == "arg" ? whole_words : words).push_back(element.text);
    }
    is_line = is_line || element.name == "command";
  }

  if (type == "ssh") {
    return find_in_shell_line(names, words, whole_words);
  }
  return is_line ? find_in_line(names, words) : find_in_command(names, words);
}

Finds find_in_element(const Names& names, std::string_view type, const ActionElement& element) {
  // A mail is for people to read, so it stays as it is written.
  if (type == "email" && (element.name == "body" || element.name == "subject")) {
    return find_in_other_script(names, element.text);
  }
  if (type == "launcher" && element.name == "env") {
    return find_in_setting(names, "launcher.env", element.text);
  }
  if (is_among(element.name, assignment_elements)) {
    return find_in_command(names, std::array{element.text});
  }
  if (element.name.ends_with("-opts")) {
    return find_in_line(names, std::array{element.text});
  }
  return element.name == "case" ? Finds() : find_in_setting(names, element.name, element.text);
}

}  // namespace

Finds find_in_action(const Names& names, std::string_view type,
                     std::span<const ActionElement> elements) {
  const Finds in_words = find_in_words(names, type, elements);
  auto next = in_words.begin();
  Finds finds;

  for (const ActionElement& element : elements) {
    if (!is_among(element.name, word_elements)) {
      append(finds, find_in_element(names, type, element));
    }
    for (; next != in_words.end() && lies_in(*next, element.text); ++next) {
      finds.push_back(*next);
    }
  }
  return finds;
}

}  // namespace pwc::secrets
