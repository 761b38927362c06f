// The code actions of a finding are its fixes, and a comment that silences it.

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "compiler/driver/outline.h"
#include "compiler/lsp/features.h"
#include "compiler/lsp/findings.h"
#include "compiler/project/ignore_comments.h"

namespace pwc::lsp {
namespace {

struct CodeAction {
  diagnostics::Fix fix;
  const diagnostics::Diagnostic* finding = nullptr;
};

// The result is the start of the nearest line above the place before which a comment can stand.
std::uint32_t start_of_statement(const source::File& file, const ir::Outline& outline,
                                 std::uint32_t offset) {
  for (;;) {
    const std::uint32_t start = file.line_starts[file.position(offset).line - 1];
    const auto around = std::ranges::find_if(outline.verbatim, [&](source::Location part) {
      return part.begin < start && start < part.end;
    });
    if (around == outline.verbatim.end()) {
      return start;
    }
    offset = around->begin;
  }
}

source::Edit comment_above(const source::File& file, std::uint32_t start, std::string_view rule) {
  const std::string_view rest = std::string_view(file.text).substr(start);
  const std::string comment = file.path.extension() == ".xml"
                                  ? fmt::format("<!-- pwc: ignore {} -->", rule)
                                  : fmt::format("# pwc: ignore {}", rule);

  // These must stay at the very start of their files.
  if (start == 0 && (rest.starts_with("#interval") || rest.starts_with("<?xml"))) {
    const auto end = static_cast<std::uint32_t>(file.line(1).size());
    return {{file.id, end, end}, "", (rest.starts_with('#') ? "\n" : " ") + comment};
  }

  const std::string_view indent = rest.substr(0, rest.find_first_not_of(" \t"));
  return {{file.id, start, start}, "", fmt::format("{}{}\n", indent, comment)};
}

bool is_silenced_by(const source::Edit& edit, const source::File& file,
                    const diagnostics::Diagnostic& finding) {
  source::Files scratch;
  const source::FileId edited =
      scratch.add(file.path, std::string(file.text).insert(edit.location.begin, edit.replacement));

  const bool moves_down =
      edit.location.begin <= finding.location.begin && edit.replacement.ends_with('\n');
  const std::uint32_t line = file.region(finding.location).begin.line + (moves_down ? 1 : 0);

  return std::ranges::any_of(project::find_ignore_comments(scratch, edited),
                             [&](const auto& comment) {
                               return comment.rule == finding.rule->name &&
                                      comment.first_line <= line && line <= comment.last_line;
                             });
}

bool takes_comments(const source::File& file) {
  const std::filesystem::path type = file.path.extension();
  return driver::may_be_ruby(file) || project::is_source(file.path) || type == ".toml" ||
         type == ".yaml" || type == ".yml";
}

std::optional<diagnostics::Fix> ignore_comment(const Request& request,
                                               const diagnostics::Diagnostic& finding) {
  const source::File& file = request.file();
  if (finding.rule->kind != diagnostics::Kind::Lint || !takes_comments(file)) {
    return std::nullopt;
  }

  const auto offset =
      std::min(finding.location.begin, static_cast<std::uint32_t>(file.text.size()));
  const std::uint32_t start = start_of_statement(file, request.analysis.outline(file.id), offset);
  source::Edit edit = comment_above(file, start, finding.rule->name);

  if (!is_silenced_by(edit, file, finding)) {
    return std::nullopt;
  }
  return diagnostics::Fix{fmt::format("Ignore `{}` here", finding.rule->name), {std::move(edit)}};
}

// A finding counts if it is on one of the selected lines, since a cursor is seldom right on it.
bool is_selected(const Request& request, const diagnostics::Diagnostic& finding) {
  const source::File& file = request.file();
  if (!finding.location.has_place() ||
      request.analysis.files()[finding.location.file].path.native() != file.path.native()) {
    return false;
  }

  const source::Region found = file.region(finding.location);
  const source::Region selected = file.region(request.place);
  return found.begin.line <= selected.end.line && selected.begin.line <= found.end.line;
}

// No edit of a buffer's text can change how the editor saves it.
bool is_text_edit(const diagnostics::Fix& fix) {
  return std::ranges::none_of(fix.edits, &source::Edit::makes_unix_text);
}

std::vector<CodeAction> actions_for(const Request& request) {
  std::vector<CodeAction> fixes;
  std::vector<CodeAction> comments;

  for (const diagnostics::Diagnostic& finding : request.analysis.compilation().findings) {
    if (!is_selected(request, finding)) {
      continue;
    }

    for (const diagnostics::Fix& fix : finding.fixes) {
      if (is_text_edit(fix)) {
        std::string& title = fixes.emplace_back(CodeAction{fix, &finding}).fix.title;
        title.replace(0, 1, absl::AsciiStrToUpper(title.substr(0, 1)));
      }
    }

    std::optional<diagnostics::Fix> comment = ignore_comment(request, finding);
    const auto is_same = [&](const CodeAction& other) { return other.fix.edits == comment->edits; };
    if (comment && std::ranges::none_of(comments, is_same)) {
      comments.push_back({std::move(*comment), &finding});
    }
  }

  fixes.insert(fixes.end(), comments.begin(), comments.end());
  return fixes;
}

bool wants_fixes(const Json& params) {
  const Json& only = member(params, {"context", "only"});
  return !only.is_array() || only.empty() ||
         std::any_of(only.begin(), only.end(), [](const Json& kind) { return kind == "quickfix"; });
}

}  // namespace

Json code_actions(const Request& request) {
  const source::Files& files = request.analysis.files();
  Json actions = Json::array();
  if (!wants_fixes(request.params)) {
    return actions;
  }

  for (const auto& [fix, finding] : actions_for(request)) {
    Json action{{"title", fix.title},
                {"kind", "quickfix"},
                {"diagnostics", Json::array({diagnostic_of(*finding, files, request.client)})},
                {"isPreferred", fix.safety == diagnostics::Safety::Safe},
                {"edit", request.client.workspace_edit(files, fix.edits)}};

    // With these, the action is also the `Command` that an older client expects.
    if (!request.client.capabilities.takes_code_actions) {
      action["command"] = fix_command;
      action["arguments"].push_back(
          {{"textDocument", {{"uri", string_member(request.params, {"textDocument", "uri"})}}},
           {"range", request.range_of(request.place)},
           {"title", fix.title}});
    }
    actions.push_back(std::move(action));
  }
  return actions;
}

Json apply_fix(const Request& request) {
  const std::string& title = string_member(request.params, {"title"});

  for (const CodeAction& action : actions_for(request)) {
    if (action.fix.title == title) {
      const Json edit = request.client.workspace_edit(request.analysis.files(), action.fix.edits);
      request.client.request("workspace/applyEdit", {{"label", title}, {"edit", edit}});
      return nullptr;
    }
  }
  throw ResponseError(ErrorCode::RequestFailed, "this fix no longer applies");
}

}  // namespace pwc::lsp
