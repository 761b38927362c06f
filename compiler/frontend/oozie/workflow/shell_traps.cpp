#include "compiler/frontend/oozie/workflow/shell_traps.h"

#include <algorithm>
#include <initializer_list>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "compiler/frontend/oozie/workflow/words.h"

namespace pwc::frontend::oozie::workflow {
namespace {

using diagnostics::Safety;

bool has_blank(std::string_view text) {
  return text.find_first_of(blanks) != std::string_view::npos;
}

bool has_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](auto part) { return text.find(part) != text.npos; });
}

bool is_any(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, text) != choices.end();
}

bool is_made_of(std::string_view text, std::string_view marks) {
  return !text.empty() && std::ranges::all_of(text, [&](char byte) {
    return absl::ascii_isalnum(byte) || marks.find(byte) != std::string_view::npos;
  });
}

// Oozie splits at spaces alone, so a line break stays in a word. A tab may be meant, as a
// delimiter.
void find_sqoop_line_breaks(const ActionText& text, Traps& traps) {
  Trap trap{.message = "Oozie splits `<command>` only at spaces, so Sqoop gets this line break",
            .help = "write the command on one line",
            .safety = Safety::Safe};

  std::size_t end = 0;
  for (const WrittenWord& word : text.words) {
    if (word.in(text.line) == "\\" && text.line[word.end] == '\n') {
      continue;
    }

    const WrittenWord gap{std::exchange(end, word.end), word.begin};
    if (has_any(gap.in(text.line), {"\n"})) {
      trap.replacements.emplace_back(gap, " ");

      // Line breaks with no space beside them may be meant to keep a query in one word.
      if (!has_any(gap.in(text.line), {" "}) && !word.in(text.line).starts_with('-')) {
        trap.safety = Safety::Unsafe;
      }
    }
  }

  if (!trap.replacements.empty()) {
    trap.place = trap.replacements.front().first;
    traps.push_back(std::move(trap));
  }
}

// Sqoop itself takes double quotes off a word, but not single ones.
void find_sqoop_quotes(const ActionText& text, Traps& traps) {
  const auto phrase = std::ranges::find_if(
      text.words, [&](const WrittenWord& word) { return has_blank(word.in(text.line)); });

  if (text.element == "command" && phrase != text.words.end()) {
    traps.push_back({.place = *phrase,
                     .message = "Oozie splits `<command>` at every space, even between quotes",
                     .help = "give each word an `<arg>` of its own, with no quotes around it",
                     .splits_into = "arg"});
    return;
  }

  for (const WrittenWord& word : text.words) {
    const bool is_value = text.element == "command" || text.words.size() == 1;
    if (is_value && word.is_all_quoted() && text.line[word.begin] == '\'') {
      Trap& trap = traps.emplace_back(
          Trap{word, "no shell takes these quotes off, so Sqoop gets them as part of the value",
               "write double quotes, which Sqoop takes off"});
      trap.replacements = {{{word.begin, word.begin + 1}, "\""}, {{word.end - 1, word.end}, "\""}};
    }
  }
}

// Oozie takes off double quotes that enclose a value, or all that follows its `key=`.
void find_spark_quotes(const ActionText& text, Traps& traps) {
  for (std::size_t index = 1; index < text.words.size(); ++index) {
    const WrittenWord& word = text.words[index];
    const std::string_view option = text.words[index - 1].in(text.line);
    const std::string_view value = word.in(text.line);
    if (!word.opening_quote || text.line[*word.opening_quote] != '\'' ||
        !option.starts_with("--")) {
      continue;
    }

    // Spark splits the options for Java as a shell would, so one of those may be quoted.
    const std::string_view key = value.substr(0, *word.opening_quote - word.begin);
    const bool is_for_java = key.ends_with("JavaOptions=") || option.ends_with("java-options");
    if ((is_for_java && !has_blank(value)) ||
        (!key.empty() && !is_made_of(key.substr(0, key.size() - 1), "."))) {
      continue;
    }

    Trap& trap = traps.emplace_back(
        Trap{.place = {*word.opening_quote, word.end},
             .message = "Oozie leaves single quotes in `<spark-opts>`, so Spark gets them",
             .help = "write double quotes",
             .safety = key.empty() ? Safety::Safe : Safety::Unsafe});
    if (!has_any(value, {"\""})) {
      trap.replacements = {{{trap.place.begin, trap.place.begin + 1}, "\""},
                           {{word.end - 1, word.end}, "\""}};
    }
  }
}

void find_spark_backslashes(const ActionText& text, Traps& traps) {
  Trap trap{.message = "no shell joins these lines, so Spark gets the `\\` as part of a value",
            .help = "remove it, since `<spark-opts>` may have line breaks",
            .safety = Safety::Safe};

  for (std::size_t index = 1; index < text.words.size(); ++index) {
    const WrittenWord& word = text.words[index];
    if (word.in(text.line) == "\\") {
      trap.place = trap.replacements.empty() ? word : trap.place;
      trap.replacements.push_back({{text.words[index - 1].end, word.end}, ""});
    }
  }
  if (!trap.replacements.empty()) {
    traps.push_back(std::move(trap));
  }
}

// The remote shell reads the line once, as the arguments of a script of Oozie's. That script splits
// them again, and starts the command in the background.
void find_ssh_traps(const ActionText& text, Traps& traps) {
  if (has_any(text.line, {"`", "$("})) {
    return;
  }

  const bool is_split = text.step.all("arg").empty() && text.program != "echo";
  for (const WrittenWord& word : text.words) {
    const std::string_view written = word.in(text.line);

    if (is_any(written, {"&&", "||", "|", ">", ">>"}) || written.ends_with(';')) {
      traps.push_back({word,
                       "Oozie starts the command before this in the background, so what follows "
                       "does not wait for it or get its output",
                       "put the line in a script on the host, and run that"});
      return;
    }
    if (is_split && has_blank(written)) {
      traps.push_back({word, "Oozie splits this at its spaces, in spite of the quotes",
                       "give each argument an `<arg>` of its own, which `ssh-action:0.2` has"});
      return;
    }
  }
}

// A shell script may well split its arguments again, as `tool $@` does.
void find_option_with_value(const ActionText& text, Traps& traps) {
  if (text.words.size() < 2) {
    return;
  }

  const std::string_view option = text.words[0].in(text.line);
  const bool is_option = option.size() > 2 && option.starts_with('-') && is_made_of(option, "-_");
  const bool may_be_value = text.previous.starts_with('-') && text.step.work->name != "sqoop" &&
                            !has_any(text.previous, {" ", "="});

  // Some parsers take `-name = value` as one word.
  if (is_option && !may_be_value && text.line[text.words[1].begin] != '=' &&
      !is_shell(text.program) && !is_shell_script(text.program) && text.program != "echo") {
    traps.push_back(
        {.place = text.whole(),
         .message = fmt::format("the program gets `{}` and what follows as one argument", option),
         .help = fmt::format("give each word an `<{}>` of its own", text.element),
         .splits_into = text.element});
  }
}

// Single quotes are often meant for SQL.
void find_kept_quotes(const ActionText& text, Traps& traps) {
  if (text.words.size() != 1) {
    return;
  }

  const WrittenWord& word = text.words.front();
  const std::size_t opening = text.element == "env-var" ? text.line.find('=') + 1 : 0;
  if (word.opening_quote != opening ||
      text.line.find(text.line[opening], opening + 1) != word.end - 1 ||
      (text.line[opening] == '\'' && !text.is_code() && text.element != "env-var")) {
    return;
  }

  traps.push_back({{opening, word.end},
                   "no shell takes these quotes off, so the program gets them",
                   "remove them, since the value stays in one piece anyway",
                   {{{opening, opening + 1}, ""}, {{word.end - 1, word.end}, ""}}});
}

// Alone, `>` and `|` may be a comparison or a delimiter.
void find_operator(const ActionText& text, Traps& traps) {
  const bool redirects = is_any(text.line, {">", ">>"}) && has_any(text.next, {"/", "."});
  const bool pipes = text.line == "|" && is_any(text.next, {"awk", "grep", "gzip", "head", "sed",
                                                            "sort", "tail", "tee", "wc", "xargs"});

  if ((redirects || pipes || is_any(text.line, {"&&", "2>&1"})) &&
      !text.program.starts_with("ssh")) {
    traps.push_back(
        {text.whole(),
         fmt::format("no shell reads this `{}`, so the program gets it as an argument", text.line),
         "put the line in a script, or run it as the one argument of `bash -c`"});
  }
}

// In Hive, backticks alone enclose a column's name.
void find_date_command(const ActionText& text, Traps& traps) {
  for (const std::string_view start : {"$(date ", "$(date)", "`date +", "`date -"}) {
    if (const std::size_t at = text.line.find(start); at != std::string::npos) {
      const std::size_t last = text.line.find(start[0] == '$' ? ')' : '`', at + 1);
      traps.push_back({{at, std::min(last, text.line.size() - 1) + 1},
                       "no shell runs this command, so the program gets it as text",
                       "pass the date from the coordinator, as a property"});
      return;
    }
  }
}

// Pig reads a value that starts with a letter only up to its first space.
void find_cut_pig_value(const ActionText& text, Traps& traps) {
  const std::size_t begin = text.line.find('=') + 1;
  const std::size_t blank = text.line.find_first_of(blanks, begin);

  if (begin > 0 && blank != std::string::npos && absl::ascii_isalpha(text.line[begin]) &&
      is_made_of(text.line.substr(begin, blank - begin), "_")) {
    const WrittenWord value{begin, text.line.size()};
    Trap& trap = traps.emplace_back(
        Trap{value, "Pig does not keep the spaces of this value", "put it between double quotes"});
    if (!has_any(value.in(text.line), {"\""})) {
      trap.replacements = {{{value.begin, value.begin}, "\""}, {{value.end, value.end}, "\""}};
    }
  }
}

void find_several_assignments(const ActionText& text, Traps& traps) {
  const auto is_assignment = [&](const WrittenWord& word) {
    const std::string_view written = word.in(text.line);
    return std::ranges::count(written, '=') == 1 && !written.ends_with(',') &&
           is_made_of(written.substr(0, written.find('=')), "_.");
  };

  if (text.words.size() > 1 && std::ranges::all_of(text.words, is_assignment)) {
    traps.push_back({.place = {text.words[1].begin, text.line.size()},
                     .message = "this sets nothing, but is part of the value before it",
                     .help = fmt::format("give each assignment its own `<{}>`", text.element),
                     .splits_into = text.element});
  }
}

}  // namespace

Traps find_traps(const ActionText& text) {
  Traps traps;
  const auto look = [&](bool applies, void (*find)(const ActionText&, Traps&)) {
    if (applies) {
      find(text, traps);
    }
  };

  if (text.step.work->name == "ssh") {
    look(text.element != "arg", find_ssh_traps);
    return traps;
  }

  look(text.step.work->name == "sqoop", find_sqoop_quotes);
  look(text.is("sqoop", "command") && (traps.empty() || traps[0].splits_into.empty()),
       find_sqoop_line_breaks);
  look(text.element == "spark-opts", find_spark_quotes);
  look(text.element == "spark-opts", find_spark_backslashes);
  look(text.is_argument(), find_option_with_value);
  look(text.step.work->name == "shell" || text.is("spark", "arg"), find_kept_quotes);
  look(text.is("shell", "argument"), find_operator);
  look(text.step.work->name != "pig" && !text.is_code(), find_date_command);
  look(text.element == "param" || text.element == "env-var", find_several_assignments);
  look(text.is("pig", "param") && traps.empty(), find_cut_pig_value);
  return traps;
}

}  // namespace pwc::frontend::oozie::workflow
