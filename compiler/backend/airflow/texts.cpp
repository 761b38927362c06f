// A text becomes an f-string for each of its lines. What cannot stand in one is added with `+`.

#include <algorithm>
#include <span>

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "compiler/backend/airflow/expressions.h"

namespace pwc::backend::airflow {
namespace {

// A time field is a piece that strftime can print.
struct TimeField {
  // The number is a wall time, or else a day.
  plan::NumberId of{};
  bool is_of_wall_time = false;

  std::string_view directive;
};

// The result is x if the number is `x op constant`.
std::optional<plan::NumberId> operand_of(const plan::Expressions& expressions,
                                         plan::NumberId number, plan::Op op,
                                         std::int64_t constant) {
  const plan::Node& node = expressions.numbers[number];
  const bool is_match =
      node.op == op && expressions.numbers[node.right] == plan::Node{.value = constant};
  return is_match ? std::optional(node.left) : std::nullopt;
}

std::optional<TimeField> time_field(const plan::Expressions& expressions,
                                    const plan::Piece& piece) {
  using plan::Op;
  const auto* digits = std::get_if<plan::Digits>(&piece);
  if (digits == nullptr || digits->pad != '0') {
    return std::nullopt;
  }

  const plan::Node& node = expressions.numbers[digits->number];
  for (const auto& [op, width, directive] :
       {std::tuple{Op::Year, 4, "%Y"}, {Op::Month, 2, "%m"}, {Op::DayOfMonth, 2, "%d"}}) {
    if (node.op == op && digits->width == width) {
      const auto wall = operand_of(expressions, node.left, Op::Divide, time::seconds_per_day);
      return TimeField{wall.value_or(node.left), wall.has_value(), directive};
    }
  }

  for (const auto& [count, seconds, directive] : {std::tuple{24, 3600, "%H"}, {60, 60, "%M"}}) {
    const auto units = operand_of(expressions, digits->number, Op::Modulo, count);
    const auto wall = units ? operand_of(expressions, *units, Op::Divide, seconds) : std::nullopt;
    if (wall && digits->width == 2) {
      return TimeField{*wall, true, directive};
    }
  }
  return std::nullopt;
}

bool is_separator(const std::string& text) {
  constexpr std::size_t max_size = 8;
  return text.size() <= max_size && std::ranges::all_of(text, [](char byte) {
           return absl::ascii_isalpha(byte) ||
                  std::string_view("-/_:.= ").find(byte) != std::string::npos;
         });
}

class TextWriter {
 public:
  explicit TextWriter(DagFile& file) : file_(file), expressions_(file.plan().expressions) {}

  std::string write(plan::TextId text);

 private:
  struct Part {
    std::string code;
    bool is_literal = false;
  };

  void add_literal(std::string_view text);
  void add_field(const std::string& code);
  void add_other(const plan::Piece& piece);
  void end_line();

  // The fields of one time, and what stands between them, are taken off the front of `pieces`.
  std::string take_time(std::span<const plan::Piece>& pieces, const TimeField& first);

  std::string choice_code(const plan::Choice& choice);

  DagFile& file_;
  const plan::Expressions& expressions_;
  std::vector<Part> parts_;

  // The line in the making is kept both as a plain string's content and as an f-string's.
  std::string plain_;
  std::string formatted_;
  bool has_fields_ = false;
};

std::string TextWriter::write(plan::TextId text) {
  for (std::span<const plan::Piece> rest = expressions_.texts[text]; !rest.empty();) {
    if (const std::optional<TimeField> field = time_field(expressions_, rest.front())) {
      add_field(take_time(rest, *field));
    } else {
      add_other(rest.front());
      rest = rest.subspan(1);
    }
  }
  end_line();

  if (parts_.size() <= 1) {
    return parts_.empty() ? "\"\"" : parts_.front().code;
  }

  std::string code = parts_.front().code;
  for (std::size_t index = 1; index < parts_.size(); ++index) {
    code += parts_[index - 1].is_literal && parts_[index].is_literal ? "\n" : "\n+ ";
    code += parts_[index].code;
  }
  return "(\n" + indented(code) + "\n)";
}

void TextWriter::add_literal(std::string_view text) {
  while (!text.empty()) {
    const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    const std::string content = escaped(line);
    text.remove_prefix(line.size());

    plain_ += content;
    formatted_ += absl::StrReplaceAll(content, {{"{", "{{"}, {"}", "}}"}});
    if (line.ends_with('\n')) {
      end_line();
    }
  }
}

void TextWriter::add_field(const std::string& code) {
  formatted_ += "{" + code + "}";
  has_fields_ = true;
}

void TextWriter::add_other(const plan::Piece& piece) {
  if (const auto* literal = std::get_if<plan::Literal>(&piece)) {
    add_literal(expressions_.strings[literal->string]);
    return;
  }
  if (const auto* digits = std::get_if<plan::Digits>(&piece)) {
    const std::string format = fmt::format(":{}{}", digits->pad == '0' ? "0" : "", digits->width);
    add_field(number_code(file_, digits->number) + (digits->width > 1 ? format : ""));
    return;
  }

  end_line();
  if (const auto* choice = std::get_if<plan::Choice>(&piece)) {
    parts_.push_back({choice_code(*choice)});
  } else if (const auto* call = std::get_if<plan::Call>(&piece)) {
    parts_.push_back({call_code(file_, *call)});
  } else {
    const auto& joined = std::get<plan::Joined>(piece);
    const std::string items = span_code(file_, joined.span);
    parts_.push_back({fmt::format("{}.join({} for item in {})",
                                  string_literal(expressions_.strings[joined.separator]),
                                  text_code(file_, joined.item), items)});
  }
}

void TextWriter::end_line() {
  if (!formatted_.empty()) {
    parts_.push_back({has_fields_ ? "f\"" + formatted_ + '"' : '"' + plain_ + '"', true});
  }
  plain_.clear();
  formatted_.clear();
  has_fields_ = false;
}

std::string TextWriter::take_time(std::span<const plan::Piece>& pieces, const TimeField& first) {
  std::string pattern;

  while (!pieces.empty()) {
    const auto* literal = std::get_if<plan::Literal>(&pieces.front());
    const std::string between = literal != nullptr ? expressions_.strings[literal->string] : "";
    const std::size_t next = literal != nullptr ? 1 : 0;

    const auto field = next < pieces.size() ? time_field(expressions_, pieces[next]) : std::nullopt;
    if (!field || field->of != first.of || field->is_of_wall_time != first.is_of_wall_time ||
        !is_separator(between)) {
      break;
    }
    pattern.append(between).append(field->directive);
    pieces = pieces.subspan(next + 1);
  }

  const std::string time = number_code(file_, first.of);
  if (!first.is_of_wall_time && pattern == "%Y-%m-%d") {
    return fmt::format("{}({})", file_.use("date"), time);
  }
  return fmt::format("{}({}, '{}')", file_.use(first.is_of_wall_time ? "clock" : "date"), time,
                     pattern);
}

std::string TextWriter::choice_code(const plan::Choice& choice) {
  const std::string index = number_code(file_, choice.index);

  Codes options;
  bool is_constant = true;
  for (const plan::TextId option : expressions_.options[choice.options]) {
    options.push_back(text_code(file_, option));
    is_constant = is_constant && file_.context().program.texts().load(option).is_constant();
  }

  if (options.size() == 2) {
    return fmt::format("({} if {} > 0 else {})", options[1], index, options[0]);
  }
  return file_.call("pick", {index, is_constant ? file_.constant("TEXTS", packed_list(options))
                                                : list_of(options)});
}

}  // namespace

std::string text_code(DagFile& file, plan::TextId text) {
  return TextWriter(file).write(text);
}

std::string item_code(DagFile& file, const std::string& value,
                      const std::optional<plan::Span>& span) {
  if (!span) {
    return value;
  }

  const std::string items = span_code(file, *span);
  return value == "item" ? "*" + items : fmt::format("*({} for item in {})", value, items);
}

Codes item_codes(DagFile& file, const plan::List& list) {
  Codes items;
  for (const plan::Entry& entry : list) {
    items.push_back(item_code(file, text_code(file, entry.text), entry.span));
  }
  return items;
}

}  // namespace pwc::backend::airflow
