#include "compiler/frontend/oozie/el/syntax.h"

#include <exception>
#include <utility>

namespace pwc::frontend::oozie::el {
namespace {

// The result is npos if no `}` ends the expression. Braces inside strings do not count.
std::size_t find_closing_brace(std::string_view text, std::size_t from) {
  char quote = 0;

  for (std::size_t index = from; index < text.size(); ++index) {
    const char byte = text[index];
    if (quote == 0 && byte == '}') {
      return index;
    }

    if (quote == 0 && (byte == '\'' || byte == '"')) {
      quote = byte;
    } else if (quote != 0 && byte == '\\') {
      ++index;
    } else if (byte == quote) {
      quote = 0;
    }
  }
  return std::string_view::npos;
}

std::uint32_t narrow(std::size_t offset) {
  return static_cast<std::uint32_t>(offset);
}

Parsed parse_or_explain(std::string_view text) {
  Parsed parsed;
  try {
    parsed.expression = parse_expression(text);
  } catch (const SyntaxError& error) {
    parsed.error = error;
  } catch (const std::exception&) {
    // Files are checked when they are read, but a `-D` value can hold any bytes.
    parsed.error = {"this expression is not UTF-8 text"};
  }
  return parsed;
}

}  // namespace

Template Parser::parse(std::string_view text) {
  Template result;
  result.segments.reserve(2);
  result.segments.emplace_back();
  std::size_t done = 0;

  for (std::size_t open = text.find("${"); open != text.npos; open = text.find("${", done)) {
    Segment& segment = result.segments.back();
    segment.literal += text.substr(done, open - done);
    done = open + 2;

    if (open > 0 && text[open - 1] == '\\') {
      segment.literal.pop_back();
      segment.literal += "${";
      continue;
    }

    const std::size_t close = find_closing_brace(text, done);
    if (close == text.npos) {
      segment.is_broken = true;
      result.errors.push_back(
          {"this `${` is never closed, or a quote in it is not", {narrow(open), narrow(done)}});
      return result;
    }

    const Parsed& parsed = parse_between_braces(text.substr(done, close - done));
    segment.expression_offset = narrow(done);
    segment.is_broken = parsed.error.has_value();
    if (!parsed.error) {
      segment.expression = &parsed.expression;
    } else {
      result.errors.push_back({parsed.error->message, parsed.error->range.shifted(narrow(done))});
    }

    // A brace or a quote that is out of place would upset all the expressions after it.
    if (parsed.error && text.substr(done, close - done).find('{') != text.npos) {
      return result;
    }

    done = close + 1;
    result.segments.emplace_back();
  }

  result.segments.back().literal += text.substr(done);
  return result;
}

const Parsed& Parser::parse_between_braces(std::string_view text) {
  if (const auto known = used_.find(text); known != used_.end()) {
    return *known->second;
  }

  on_first_use_(text);
  return *used_.emplace(text, shared_.get(text, [&] { return parse_or_explain(text); }))
              .first->second;
}

}  // namespace pwc::frontend::oozie::el
