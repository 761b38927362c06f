// Numbers and texts as Java reads and writes them.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace pwc::el {

// As `Long.valueOf` and `Double.valueOf`.
std::optional<std::int64_t> parse_java_integer(std::string_view text);
std::optional<double> parse_java_double(std::string_view text);

// As `Double.toString`.
std::string format_java_double(double value);

// As `String.length` and `String.substring`, which count UTF-16 units. The latter throws CallError.
std::int64_t java_length(std::string_view text);
std::string java_substring(std::string_view text, std::int64_t begin, std::int64_t end);

// As `toUpperCase` and `toLowerCase`. They throw CallError for a letter outside ASCII that would
// change, since Java's result may depend on the letter's neighbours and on the locale.
std::string java_upper_case(const std::string& text);
std::string java_lower_case(const std::string& text);

// As `URLEncoder.encode`.
std::string url_encode(std::string_view text);

}  // namespace pwc::el
