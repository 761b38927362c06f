#include "compiler/frontend/oozie/workflow/words.h"

#include <optional>
#include <string>

#include "compiler/frontend/oozie/el/symbolic.h"
#include "compiler/frontend/oozie/submission/locator.h"
#include "compiler/ir/without_holes.h"
#include "runtime/el/calls.h"
#include "runtime/support/uri.h"

namespace pwc::frontend::oozie::workflow {
namespace {

std::pair<ir::Text, ir::Text> cut_at(const ir::Text& text, std::size_t position) {
  return {text.slice(0, position), text.slice(position + 1, text.literals().size())};
}

}  // namespace

ir::Text escaped(pwc::el::Function function, const ir::Text& text, ir::Program& program) {
  return text.is_constant() ? pwc::el::call(function, {text.expect_constant()}, nullptr)
                            : program.texts().call(function, {text});
}

ir::Text resolved_in(const ir::Text& folder, const ir::Text& path, ir::Program& program) {
  const std::string head(path.literal_before(0));
  if (folder == ir::Text() || support::is_uri(head)) {
    return path;
  }

  // The start of a path decides what it is relative to.
  const bool is_decided = path.is_constant() || head.starts_with('/') || is_relative_text(path);
  if (!folder.is_constant() || !is_decided) {
    return program.texts().call(pwc::el::Function::ResolvePath, {path, folder});
  }

  std::string base =
      pwc::el::call(pwc::el::Function::ResolvePath, {head, ir::without_holes(folder)}, nullptr);
  base.resize(base.size() - head.size());
  return ir::Text(base) + path;
}

ir::Text on_file_system_of(const ir::Text& name_node, const ir::Text& path, ir::Program& program) {
  const std::string head(path.literal_before(0));
  const support::Uri start = support::split_uri(head);

  if (name_node == ir::Text() || path == ir::Text() || is_relative_text(path) ||
      !start.server().empty()) {
    return path;
  }

  // `hdfs:/` may yet go on with a server.
  const bool is_decided =
      path.is_constant() || (start.path.starts_with('/') && !head.ends_with(":/"));
  if (!name_node.is_constant() || !is_decided) {
    return program.texts().call(pwc::el::Function::OnNameNode, {path, name_node});
  }
  return el::splice(path, 0, head.size(),
                    support::on_name_node(head, ir::without_holes(name_node)));
}

bool is_relative_text(const ir::Text& path) {
  const std::string_view head = path.literal_before(0);
  return !head.empty() && is_relative(head) && head.find(':') == std::string_view::npos;
}

std::pair<ir::Text, ir::Text> cut(const ir::Text& text, char mark) {
  const std::size_t position = text.literals().find(mark);
  return position == std::string::npos ? std::pair(text, ir::Text()) : cut_at(text, position);
}

std::pair<ir::Text, ir::Text> cut_last(const ir::Text& text, char mark) {
  const std::size_t position = text.literals().rfind(mark);
  return position == std::string::npos ? std::pair(ir::Text(), text) : cut_at(text, position);
}

Words split_words(const ir::Text& text, std::string_view separators, std::string_view quotes) {
  Words words;
  bool is_in_word = false;
  char open_quote = 0;

  const auto word = [&]() -> ir::Text& {
    return std::exchange(is_in_word, true) ? words.back() : words.emplace_back();
  };

  for (std::size_t index = 0; index <= text.holes().size(); ++index) {
    for (const char byte : text.literal_before(index)) {
      if (open_quote != 0 && byte == open_quote) {
        open_quote = 0;
      } else if (open_quote == 0 && quotes.find(byte) != std::string_view::npos) {
        open_quote = byte;
        word();
      } else if (open_quote == 0 && separators.find(byte) != std::string_view::npos) {
        is_in_word = false;
      } else {
        word().append_literal({&byte, 1});
      }
    }

    if (index < text.holes().size()) {
      word().append_hole(text.holes()[index].piece);
    }
  }
  return words;
}

ir::Text join_words(const Words& words, const char* separator) {
  ir::Text joined;
  for (const ir::Text& word : words) {
    joined.append_literal(&word == words.data() ? "" : separator).append(word);
  }
  return joined;
}

}  // namespace pwc::frontend::oozie::workflow
