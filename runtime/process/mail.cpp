#include "runtime/process/mail.h"

#include <algorithm>
#include <cstdlib>

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "runtime/process/tool_runner.h"
#include "runtime/support/escapes.h"
#include "runtime/support/utf8.h"

namespace pwc::process {
namespace {

bool has_control(const std::string& text) {
  return std::ranges::any_of(text, absl::ascii_iscntrl);
}

// Text that is not plain is encoded by RFC 2047, in words that are short enough and hold whole
// characters.
std::string header_text(const std::string& text) {
  constexpr std::size_t word_bytes = 39;
  constexpr std::size_t max_plain_size = 900;

  const bool is_plain =
      std::ranges::all_of(text, absl::ascii_isprint) && text.find("=?") == std::string::npos;
  if (is_plain && text.size() <= max_plain_size) {
    return text;
  }

  std::vector<std::string> words;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end) {
    end = std::min(start + word_bytes, text.size());
    while (end < text.size() && end > start + 1 && support::continues_character(text[end])) {
      --end;
    }
    words.push_back("=?UTF-8?B?" + absl::Base64Escape(text.substr(start, end - start)) + "?=");
  }
  return absl::StrJoin(words, "\n ");
}

std::vector<std::string> recipients_of(const Mail& mail) {
  std::vector<std::string> all = mail.to;
  all.insert(all.end(), mail.cc.begin(), mail.cc.end());
  all.insert(all.end(), mail.bcc.begin(), mail.bcc.end());
  return all;
}

std::string base64_part(const std::string& content) {
  constexpr int line_size = 76;
  const std::string encoded = absl::Base64Escape(content);

  return fmt::format("Content-Transfer-Encoding: base64\n\n{}\n",
                     absl::StrJoin(absl::StrSplit(encoded, absl::ByLength(line_size)), "\n"));
}

// Servers break or refuse a line that is too long.
bool can_travel_as_is(const std::string& body) {
  constexpr std::size_t max_line_size = 998;
  const std::vector<std::string> lines = absl::StrSplit(body, '\n');

  return std::ranges::all_of(lines, [](const std::string& line) {
    return line.size() <= max_line_size && line.find('\0') == std::string::npos;
  });
}

std::string body_part(const Mail& mail) {
  const bool has_type = !mail.content_type.empty() && !has_control(mail.content_type);
  const bool has_charset =
      has_type && absl::StrContains(absl::AsciiStrToLower(mail.content_type), "charset");
  const std::string header =
      fmt::format("Content-Type: {}{}\n", has_type ? mail.content_type : "text/plain",
                  has_charset ? "" : "; charset=UTF-8");

  if (!can_travel_as_is(mail.body)) {
    return header + base64_part(mail.body);
  }
  return fmt::format("{}Content-Transfer-Encoding: 8bit\n\n{}{}", header, mail.body,
                     mail.body.ends_with('\n') ? "" : "\n");
}

// A name that is not plain is encoded by RFC 2231.
std::string file_name_parameter(const std::string& name) {
  const std::string escaped = support::percent_encoded(name, "._-");
  return (escaped == name ? "filename=" : "filename*=UTF-8''") + escaped;
}

std::string mixed_parts(const Mail& mail) {
  std::string boundary = "=_part";
  for (int number = 0; absl::StrContains(mail.body, boundary); ++number) {
    boundary = fmt::format("=_{}_part", number);
  }

  std::string text = fmt::format("Content-Type: multipart/mixed; boundary=\"{0}\"\n\n--{0}\n{1}",
                                 boundary, body_part(mail));
  for (const Mail::Attachment& attachment : mail.attachments) {
    text += fmt::format(
        "--{}\nContent-Type: application/octet-stream\nContent-Disposition: attachment; {}\n{}",
        boundary, file_name_parameter(attachment.name), base64_part(attachment.content));
  }
  return text + "--" + boundary + "--\n";
}

}  // namespace

bool Mail::is_addressed() const {
  return !to.empty() && std::ranges::none_of(recipients_of(*this), has_control);
}

std::vector<std::string> sendmail_words(const plan::Plan& plan, const Mail& mail) {
  std::vector<std::string> words = program_words(plan, "sendmail");
  words.insert(words.end(), {"-i", "--"});
  std::ranges::move(recipients_of(mail), std::back_inserter(words));
  return words;
}

std::string compose(const Mail& mail) {
  std::string text;
  if (const char* sender = std::getenv("PWC_MAIL_FROM");
      sender != nullptr && !has_control(sender)) {
    text = fmt::format("From: {}\n", sender);
  }

  text += fmt::format("To: {}\n", absl::StrJoin(mail.to, ",\n "));
  if (!mail.cc.empty()) {
    text += fmt::format("Cc: {}\n", absl::StrJoin(mail.cc, ",\n "));
  }
  if (!mail.id.empty()) {
    text += fmt::format("Message-ID: <{}@pwc.invalid>\n", mail.id);
  }

  return fmt::format("{}Subject: {}\nAuto-Submitted: auto-generated\nMIME-Version: 1.0\n{}", text,
                     header_text(mail.subject),
                     mail.attachments.empty() ? body_part(mail) : mixed_parts(mail));
}

}  // namespace pwc::process
