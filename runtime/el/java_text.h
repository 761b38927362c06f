// Numbers and texts are read and written here as Java does it.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace pwc::el {

// These follow `Long.valueOf` and `Double.valueOf`.
std::optional<std::int64_t> parse_java_integer(std::string_view text);
std::optional<double> parse_java_double(std::string_view text);

// The text is that of `Double.toString`.
std::string format_java_double(double value);

// These count UTF-16 units, as `String.length` and `String.substring` do. The latter throws
// CallError.
std::int64_t java_length(std::string_view text);
std::string java_substring(std::string_view text, std::int64_t begin, std::int64_t end);

// These follow `toUpperCase` and `toLowerCase`. They throw CallError for a letter outside ASCII
// that would change, since Java's result may depend on the letter's neighbours and on the locale.
std::string java_upper_case(const std::string& text);
std::string java_lower_case(const std::string& text);

// The encoding is that of `URLEncoder.encode`.
std::string url_encode(std::string_view text);

}  // namespace pwc::el
