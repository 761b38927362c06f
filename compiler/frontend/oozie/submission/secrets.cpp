#include "compiler/frontend/oozie/submission/secrets.h"

#include <algorithm>
#include <array>
#include <string>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "compiler/diagnostics/rules/oozie.h"
#include "compiler/frontend/oozie/el/symbolic.h"
#include "runtime/plan/calls.h"

namespace pwc::frontend::oozie {
namespace {

constexpr auto secret_endings = std::to_array<std::string_view>(
    {"password", "passwd", "passphrase", "secret", "secretkey", "secretaccesskey", "apikey",
     "accesstoken", "apitoken", "authtoken"});

// Jobs use the same names for different secrets, so the file is part of the variable's.
std::string variable_for(std::string_view name, source::Span place, const Session& session) {
  std::filesystem::path file = place.has_place() ? session.shown_path(session.path_of(place)) : "";
  std::string variable;

  for (const char byte : fmt::format("pwc {} {}", file.replace_extension().native(), name)) {
    if (absl::ascii_isalnum(byte)) {
      variable += absl::ascii_toupper(byte);
    } else if (!variable.ends_with('_')) {
      variable += '_';
    }
  }
  return variable;
}

// As in `jdbc:hive2://host/db;password=x` and `--conf a.secret=x`.
ir::Text without_assigned_secrets(ir::Text text, source::Span place, Session& session) {
  for (std::size_t sign = 0; (sign = text.literal().find('=', sign)) != std::string::npos; ++sign) {
    const std::string& literal = text.literal();
    const std::string name(last_name(std::string_view(literal).substr(0, sign)));
    if (!is_secret_name(name)) {
      continue;
    }

    session.budget.spend(cost::record + cost::of_text(text));
    const std::size_t end = std::min(literal.find_first_of(";& \t\n", sign), literal.size());
    const bool has_hole = std::ranges::any_of(text.holes(), [&](const ir::Text::Hole& hole) {
      return sign < hole.position && hole.position <= end;
    });

    if (!has_hole && is_spelt_out(literal.substr(sign + 1, end - sign - 1))) {
      text = el::splice(text, sign + 1, end, secret_in_place_of(name, place, session));
    }
  }
  return text;
}

}  // namespace

bool is_secret_name(std::string_view name) {
  std::string letters;
  for (const char byte : name) {
    if (absl::ascii_isalpha(byte)) {
      letters += absl::ascii_tolower(byte);
    }
  }
  return std::ranges::any_of(secret_endings,
                             [&](std::string_view ending) { return letters.ends_with(ending); });
}

bool is_spelt_out(std::string_view value) {
  return !value.empty() && value != "true" && value != "false" &&
         value.find("${") == std::string_view::npos;
}

std::string_view last_name(std::string_view text) {
  const auto is_name_byte = [](char byte) {
    return absl::ascii_isalnum(byte) || byte == '.' || byte == '_' || byte == '-';
  };
  return {std::find_if_not(text.rbegin(), text.rend(), is_name_byte).base(), text.end()};
}

ir::Text secret_in_place_of(std::string_view name, source::Span place, Session& session) {
  session.budget.spend(cost::record);
  const std::string variable = variable_for(name, place, session);

  session.context.diagnostics
      .report(diagnostics::rules::secret_left_out, place,
              fmt::format("the value of `{}` stays out of the plan", name))
      .help(fmt::format("set `{}` in the environment of pwc-run", variable));
  return session.context.program.texts().call(plan::Function::Secret, {variable});
}

Setting without_secret(std::string_view name, Setting setting, Session& session) {
  if (!setting.is_known) {
    return setting;
  }

  const bool is_whole =
      is_secret_name(name) && setting.value.is_constant() && is_spelt_out(setting.value.literal());
  setting.value = is_whole
                      ? secret_in_place_of(name, setting.span, session)
                      : without_assigned_secrets(std::move(setting.value), setting.span, session);
  return setting;
}

bool holds_secret(const ir::Text& text) {
  return std::ranges::any_of(text.holes(), [](const ir::Text::Hole& hole) {
    const auto* called = std::get_if<plan::Call>(&hole.piece);
    return called != nullptr && called->function == plan::Function::Secret;
  });
}

}  // namespace pwc::frontend::oozie
