#include "compiler/frontend/pbc/builtins/codecs/uri_syntax.h"

#include <algorithm>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <arpa/inet.h>

#include "compiler/frontend/pbc/builtins/codecs/percent.h"

namespace pwc::frontend::pbc::codecs {
namespace {

// Every part may have letters, digits, escapes and some marks. `more` has those of this part.
bool is_made_of(std::string_view text, std::string_view more) {
  const auto is_allowed = [&](char byte) {
    return absl::ascii_isalnum(byte) || absl::StrContains("%-._~!$&'()*+,;=", byte) ||
           more.find(byte) != std::string::npos;
  };
  return std::ranges::all_of(text, is_allowed) && has_whole_escapes(text);
}

bool is_scheme(std::string_view text) {
  const auto is_allowed = [](char byte) {
    return absl::ascii_isalnum(byte) || absl::StrContains("+-.", byte);
  };
  return !text.empty() && absl::ascii_isalpha(text.front()) &&
         std::ranges::all_of(text, is_allowed);
}

bool is_host(std::string_view text) {
  if (!text.starts_with('[') || !text.ends_with(']')) {
    return is_made_of(text, "");
  }

  const std::string inside(text.substr(1, text.size() - 2));
  in6_addr address{};
  return is_made_of(inside, ":") && inet_pton(AF_INET6, inside.c_str(), &address) == 1;
}

// The text loses the mark at `position` and all after it. The result is what followed the mark.
UriText::Part cut_tail(std::string_view& text, std::size_t position) {
  if (position == std::string::npos) {
    return std::nullopt;
  }

  const std::string_view tail = text.substr(position + 1);
  text = text.substr(0, position);
  return tail;
}

bool read_authority(std::string_view text, UriText& uri) {
  if (const UriText::Part rest = cut_tail(text, text.find('@'))) {
    uri.userinfo = text;
    text = *rest;
  }

  uri.port = cut_tail(text, text.find(':', text.starts_with('[') ? text.find(']') : 0));
  if (!text.empty()) {
    uri.host = text;
  }

  return fits_syntax(UriSyntax::Userinfo, uri.userinfo.value_or("")) && is_host(text) &&
         std::ranges::all_of(uri.port.value_or(""), absl::ascii_isdigit);
}

// A path that ends in `..` names a folder, as does one that ends in `/`.
std::vector<std::string> segments_of(std::string_view path) {
  std::vector<std::string> segments;
  if (!path.empty()) {
    segments = absl::StrSplit(std::string(path), '/');
  }
  if (!segments.empty() && segments.back() == "..") {
    segments.emplace_back();
  }
  return segments;
}

}  // namespace

std::optional<UriText> split_uri(std::string_view text) {
  UriText uri;
  uri.fragment = cut_tail(text, text.find('#'));

  // A colon in the first segment can only end a scheme.
  const std::size_t mark = text.find_first_of(":/?");
  if (mark != std::string::npos && text[mark] == ':') {
    uri.scheme = text.substr(0, mark);
    text.remove_prefix(mark + 1);
  }

  const std::string_view whole = text;
  const UriText::Part query = cut_tail(text, text.find('?'));
  bool is_valid =
      is_made_of(uri.fragment.value_or(""), ":@/?") && is_scheme(uri.scheme.value_or("a"));

  if (text.starts_with("//")) {
    const std::size_t end = std::min(text.find('/', 2), text.size());
    is_valid = read_authority(text.substr(2, end - 2), uri) && is_valid;
    text.remove_prefix(end);
  }

  if (uri.scheme && !text.empty() && !text.starts_with('/')) {
    uri.opaque = whole;
  } else {
    uri.path = text;
    uri.query = query;
  }
  return is_valid && is_made_of(text, ":@/") ? std::optional(uri) : std::nullopt;
}

bool fits_syntax(UriSyntax syntax, std::string_view text) {
  switch (syntax) {
    case UriSyntax::Scheme:
      return is_scheme(text);
    case UriSyntax::Userinfo:
      return is_made_of(text, ":");
    case UriSyntax::Host:
      return is_host(text);
    case UriSyntax::Port:
      return std::ranges::all_of(absl::StripAsciiWhitespace(std::string(text)),
                                 absl::ascii_isdigit);
    case UriSyntax::AbsolutePath:
      return text.empty() || (text.starts_with('/') && is_made_of(text, ":@/"));
    case UriSyntax::Path:
      return is_made_of(text, ":@/");
    case UriSyntax::Opaque:
      return !text.starts_with('/');
  }
  return false;
}

std::string merge_paths(std::string_view base, std::string_view relative) {
  std::vector<std::string> merged;
  for (const std::string& segment : segments_of(base)) {
    if (segment != "..") {
      merged.push_back(segment);
    } else if (!merged.empty()) {
      merged.pop_back();
    }
  }

  std::vector<std::string> steps = segments_of(relative);
  if (relative.starts_with('/')) {
    merged.clear();
    steps.erase(steps.begin());
  }
  if (!steps.empty() && steps.back() == ".") {
    steps.emplace_back();
  }

  if (merged.empty()) {
    merged.emplace_back();
  } else if (!steps.empty()) {
    merged.pop_back();
  }

  // No `..` takes away the base's first segment, which stands for the root.
  const std::size_t root = std::min<std::size_t>(merged.size(), 1);
  for (const std::string& step : steps) {
    if (step == ".." && merged.size() > root) {
      merged.pop_back();
    } else if (step != ".." && step != ".") {
      merged.push_back(step);
    }
  }
  return absl::StrJoin(merged, "/");
}

}  // namespace pwc::frontend::pbc::codecs
