// The `<ssh>` action runs a command on another host.
//
// As under Oozie, the remote shell reads what the author wrote, so `$HOME` and `*.csv` mean what
// they do there. What only a run knows is passed beside the line, and is never read as code.

#include <string>
#include <string_view>
#include <utility>

#include <fmt/core.h>

#include "compiler/frontend/oozie/submission/secrets.h"
#include "compiler/frontend/oozie/workflow/action_types.h"
#include "compiler/ir/without_holes.h"
#include "embedded/remote_command_script.h"
#include "runtime/el/calls.h"

namespace pwc::frontend::oozie::workflow {
namespace {

// The quoting of a shell's line is followed a byte at a time.
class ShellQuoting {
 public:
  // A byte is bare if it is outside any quotes, escape and `$(...)`, and opens none.
  bool is_bare(char byte) {
    const char previous = std::exchange(previous_, byte);

    if (std::exchange(is_escaped_, false)) {
      previous_ = 0;
    } else if (!closers_.empty() && byte == closers_.back()) {
      closers_.pop_back();
    } else if (innermost() == '\'') {
      return false;
    } else if (byte == '\\') {
      is_escaped_ = true;
    } else if (byte == '(' && (previous == '$' || innermost() == ')')) {
      closers_.push_back(')');
    } else if (byte == '`' || byte == '"' || (byte == '\'' && innermost() != '"')) {
      closers_.push_back(byte);
    } else {
      return closers_.empty();
    }
    return false;
  }

  bool opens_substitution(char byte) const { return byte == '(' && previous_ == '$'; }

  // The result is the byte that would close the innermost quoting, or 0.
  char innermost() const { return closers_.empty() ? '\0' : closers_.back(); }

  bool is_closed() const { return closers_.empty() && !is_escaped_; }

 private:
  std::string closers_;
  char previous_ = 0;
  bool is_escaped_ = false;
};

// These bytes would end an argument or its command. Oozie garbles them, and here they are text.
constexpr std::string_view shell_operators = ";&|<>()#";

bool has_closed_quotes(const ir::Text& text) {
  ShellQuoting quoting;
  for (const char byte : ir::without_holes(text)) {
    quoting.is_bare(byte);
  }
  return quoting.is_closed();
}

bool is_enclosed_in_quotes(const ir::Text& word) {
  const std::string_view head = word.literal_before(0);
  const std::string_view tail = word.literal_before(word.holes().size());

  return (head.starts_with('"') && tail.ends_with('"')) ||
         (head.starts_with('\'') && tail.ends_with('\''));
}

// The line is split at the blanks that are outside quotes, and the quotes stay.
Words split_shell_line(const ir::Text& line) {
  Words words(1);
  ShellQuoting quoting;

  for (std::size_t index = 0; index <= line.holes().size(); ++index) {
    for (const char byte : line.literal_before(index)) {
      if (quoting.is_bare(byte) && blanks.find(byte) != std::string_view::npos) {
        words.emplace_back();
      } else {
        words.back().append_literal({&byte, 1});
      }
    }
    if (index < line.holes().size()) {
      words.back().append_hole(line.holes()[index].piece);
    }
  }

  std::erase(words, ir::Text());
  return words;
}

// This class builds the line for the remote shell, and keeps the values that it refers to.
class RemoteLine {
 public:
  explicit RemoteLine(ir::Program& program) : program_(program) {}

  void add_command(const ir::Text& command) { words_.push_back(spelt(command, "", false)); }

  // Oozie splits what a word of `<args>` comes to at blanks, even at quoted ones.
  void add_flattened(const ir::Text& word) {
    const ir::Text spelling = spelt(word, std::string(shell_operators), false);
    const bool is_quoted = word.literals().find_first_of("\"'\\") != std::string::npos;

    words_.push_back(is_quoted ? "$(printf %s\\  " + spelling + ")" : spelling);
  }

  // Oozie escapes the spaces of an `<arg>`, and with them its backslashes, unless it is in quotes.
  void add_whole(const ir::Text& word) {
    std::string kept_as_text(shell_operators);
    if (!is_enclosed_in_quotes(word)) {
      kept_as_text += blanks;
      kept_as_text += word.literals().find(' ') == std::string::npos ? "" : "\\";
    }
    words_.push_back(spelt(word, kept_as_text, true));
  }

  // These words follow the name of the remote script.
  Words arguments() const {
    Words all{join_words(words_, " ")};
    all.insert(all.end(), values_.begin(), values_.end());
    return all;
  }

  // These lines go before the remote script, and so are on no command line.
  const ir::Text& secret_assignments() const { return secret_assignments_; }

 private:
  ir::Text spelt(const ir::Text& word, std::string kept_as_text, bool keeps_values_whole) {
    // An argument may hold an apostrophe, which Oozie's shell would stop at.
    if (!kept_as_text.empty() && !has_closed_quotes(word)) {
      kept_as_text += "\"'`\\$";
    }

    ir::Text spelling;
    ShellQuoting quoting;

    for (std::size_t index = 0; index <= word.holes().size(); ++index) {
      for (const char byte : word.literal_before(index)) {
        if (quoting.is_closed() && !quoting.opens_substitution(byte) &&
            kept_as_text.find(byte) != std::string::npos) {
          spelling.append_literal(byte == '\n' ? "'\n'" : std::string{'\\', byte});
        } else {
          quoting.is_bare(byte);
          spelling.append_literal({&byte, 1});
        }
      }

      if (index < word.holes().size()) {
        spelling.append(variable_for(word.holes()[index].piece, quoting, keeps_values_whole));
      }
    }
    return spelling;
  }

  ir::Text variable_for(const plan::Piece& piece, const ShellQuoting& quoting, bool is_whole) {
    ir::Text value = ir::Text().append_hole(piece);
    if (std::holds_alternative<plan::Digits>(piece)) {
      return value;
    }

    const std::string name = variable_for(value);
    if (quoting.innermost() == '\'') {
      return fmt::format("'\"${{{}}}\"'", name);
    }

    // An empty value makes no argument.
    return (is_whole || holds_secret(value)) && quoting.is_closed()
               ? fmt::format("${{{0}:+\"${{{0}}}\"}}", name)
               : fmt::format("${{{}}}", name);
  }

  std::string variable_for(const ir::Text& value) {
    if (!holds_secret(value)) {
      values_.push_back(value);
      return std::to_string(values_.size());
    }

    std::string name = fmt::format("PWC_SECRET_{}", ++secrets_);
    secret_assignments_.append("export " + name + "=" +
                               escaped(pwc::el::Function::ShellWord, value, program_) + "\n");
    return name;
  }

  ir::Program& program_;
  Words words_;
  Words values_;
  ir::Text secret_assignments_;
  int secrets_ = 0;
};

RemoteLine remote_line_of(const Action& action) {
  RemoteLine line(action.program);
  line.add_command(action.text("command"));

  for (const ir::Text& word : split_shell_line(join_words(action.texts("args"), " "))) {
    line.add_flattened(word);
  }
  for (const ir::Text& word : action.texts("arg")) {
    line.add_whole(word);
  }
  return line;
}

// Oozie logs in as the job's user. Where the job names none, that is left to the client.
ir::Text login_of(const Action& action) {
  ir::Text host = action.text("host");
  const Setting* user = action.application.configuration.find("user.name");

  if (user == nullptr || !user->is_known || !user->value.is_constant() ||
      host.literals().find('@') != std::string::npos) {
    return host;
  }

  ir::Texts& texts = action.program.texts();
  const ir::Text login = user->value + "@" + host;
  return host.is_constant()
             ? login
             : texts.call(pwc::el::Function::If,
                          {texts.call(pwc::el::Function::Contains, {host, "@"}), host, login});
}

}  // namespace

void lower_ssh(Action& action) {
  const RemoteLine line = remote_line_of(action);

  // The script comes on the standard input, and exits by itself. If none comes, the step fails.
  Words remote{"exec sh -c 'eval \"$(cat)\"; exit 126' sh"};

  Words arguments = line.arguments();
  arguments.insert(arguments.begin(),
                   action.application.identity.run + "/" + action.step.node->name);
  for (const ir::Text& argument : arguments) {
    remote.push_back(escaped(pwc::el::Function::ShellWord, argument, action.program));
  }

  Command& command = action.command;
  command.add_file(plan::WorkFile::Kind::Input, "remote-command.sh",
                   line.secret_assignments() + std::string(embedded::remote_command_script));

  // The command lives as long as its connection, which so must be its own, and must not lie idle.
  command.add_client("ssh");
  for (const char* option : {"BatchMode=yes", "ConnectTimeout=20", "ControlPath=none",
                             "ServerAliveInterval=60", "ServerAliveCountMax=10"}) {
    command.add("-o").add(option);
  }
  command.add_all({"--", login_of(action), join_words(remote, " ")});

  if (action.has("capture-output")) {
    command.invocation.capture = plan::Invocation::Capture::StandardOutput;
  }
}

}  // namespace pwc::frontend::oozie::workflow
