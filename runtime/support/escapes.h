// These keep users' text as text within another language. The shell's are in shell_words.h.

#pragma once

#include <string>
#include <string_view>

namespace pwc::support {

// Each byte that is no letter or digit, and is not in `kept`, becomes `%XX`.
std::string percent_encoded(std::string_view text, std::string_view kept);

// A `%` that two hexadecimal digits do not follow is stray, and decoding leaves it as it is.
std::string percent_decoded(std::string_view text);
bool has_stray_percent(std::string_view text);

// `&`, `<` and `>` become entities, as the text of XML and of a Slack message needs.
std::string markup_escaped(std::string_view text);

// This is for a piece of a JSON string that a job or a script completes. Unlike json.h, it keeps
// bytes that are not UTF-8, and writes every control character as `\u00XX`.
std::string json_escaped(std::string_view text);

// The result is the Hadoop pattern that matches this path alone.
std::string glob_escaped(std::string_view path);

}  // namespace pwc::support
