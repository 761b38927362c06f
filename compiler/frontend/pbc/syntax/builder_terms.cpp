// This part of the builder handles literals and calls.

#include <fmt/core.h>

#include "compiler/frontend/pbc/syntax/builder.h"
#include "compiler/frontend/pbc/syntax/characters.h"

namespace pwc::frontend::pbc::syntax {
namespace {

void append_text(ast::String& string, std::string_view text) {
  if (text.empty()) {
    return;
  }

  auto* last = string.parts.empty() ? nullptr : std::get_if<std::string>(&string.parts.back());
  if (last != nullptr) {
    *last += text;
  } else {
    string.parts.emplace_back(std::string(text));
  }
}

ast::String plain_string(std::string_view text) {
  ast::String string;
  append_text(string, text);
  return string;
}

ast::Refused refused_word(std::string_view word) {
  if (word == "redo") {
    return {"pwc has no `redo`", "repeat the step with `while` or `loop`"};
  }
  if (word == "undef") {
    return {"pwc has no `undef`", "leave the method out, or give it another name"};
  }
  if (word == "__ENCODING__") {
    return {"pwc has no `__ENCODING__`", "all text is UTF-8"};
  }
  return {fmt::format("pwc has no `{}` blocks", word),
          fmt::format("put the code at the {} of the file", word == "BEGIN" ? "start" : "end")};
}

bool is_pair(const Pbc::ArgumentContext& argument) {
  const int first = token_of(argument.start).type;
  return argument.mapped != nullptr || first == Pbc::LABEL || first == Pbc::DOUBLE_SPLAT;
}

}  // namespace

// The term is built without its prefixes.
ast::Expr Builder::term(const Pbc::TermContext& context) {
  Chain chain(*this);
  Expr result = primary(context);

  for (const Pbc::SuffixContext* suffix : context.suffixes) {
    const Place place{after_prefixes(context, context.prefixes.size()).place.begin,
                      place_of(*suffix).end};
    result = suffixed(result, *suffix, place);
    chain.link(token_of(suffix->start).place);
  }

  return result;
}

ast::Expr Builder::primary(const Pbc::TermContext& context) {
  if (context.named != nullptr) {
    return call(*context.named);
  }
  if (context.quoted != nullptr) {
    return literal(*context.quoted);
  }
  if (context.listed != nullptr) {
    return collection(*context.listed);
  }
  if (context.nested != nullptr) {
    return compound(*context.nested);
  }
  if (context.root != nullptr) {
    return add(Place{token_of(context.root).place.begin, token_of(context.atom).place.end},
               ast::Constant{.name = text(context.atom), .is_top_level = true});
  }
  return atom(token_of(context.atom));
}

ast::Expr Builder::atom(const Token& token) {
  const Place place = token.place;

  switch (token.type) {
    case Pbc::LOCAL:
      return local(token);
    case Pbc::STRING:
      return add(place, plain_string(tokens_.texts[token.value]));
    case Pbc::SYMBOL:
      return add(place, ast::Symbol{plain_string(tokens_.texts[token.value])});
    case Pbc::NUMBER:
      return add(place, std::visit([](const auto& number) { return Kind(number); },
                                   tokens_.numbers[token.value]));
    case Pbc::INSTANCE_VARIABLE:
      return add(place, ast::InstanceVariable{text(&token)});
    case Pbc::CLASS_VARIABLE:
      return add(place, ast::ClassVariable{text(&token)});
    case Pbc::GLOBAL_VARIABLE:
      return add(place, ast::Global{text(&token)});
    case Pbc::CONSTANT:
      return add(place, ast::Constant{.name = text(&token)});
    case Pbc::IDENTIFIER:
      return bare_call(place);
    case Pbc::NIL_VALUE:
      return add(place, ast::Nil{});
    case Pbc::TRUE_VALUE:
    case Pbc::FALSE_VALUE:
      return add(place, ast::Boolean{token.type == Pbc::TRUE_VALUE});
    case Pbc::SELF:
      return add(place, ast::Self{});
    case Pbc::FILE_NAME:
      return add(place, ast::FileName{});
    default:
      fail(place, "expected a value after `*`");
  }
}

ast::Expr Builder::bare_call(Place name) {
  const source::Location where = location_of(name);
  return add(where, ast::Call{.name = std::string(text(name)),
                              .name_location = where,
                              .is_bare = is_name_part(text(name).back())});
}

ast::Expr Builder::literal(const Pbc::LiteralContext& context) {
  const Token& opener = token_of(context.start);
  const Place place = place_of(context);
  ast::String content = string(context.parts);

  switch (opener.type) {
    case Pbc::STRING_BEGIN:
      return add(place, std::move(content));
    case Pbc::SYMBOL_BEGIN:
      return add(place, ast::Symbol{std::move(content)});
    case Pbc::REGEXP_BEGIN:
      return add(place, ast::Regexp{std::move(content), static_cast<int>(opener.value)});
    default:
      return add(place, ast::Refused{"backticks and `%x` would run a command while compiling",
                                     "let the job run it: write `$(...)` in its `commands`"});
  }
}

ast::String Builder::string(const std::vector<Pbc::PartContext*>& parts) {
  ast::String result;
  result.parts.reserve(parts.size());

  for (const Pbc::PartContext* part : parts) {
    const Token& first = token_of(part->start);

    if (first.type == Pbc::TEXT) {
      append_text(result, tokens_.texts[first.value]);
    } else if (first.type == Pbc::HOLE) {
      result.parts.emplace_back(ast::Hole{first.value});
    } else if (const Expr code = body(part->code)) {
      result.parts.emplace_back(code);
    }
  }

  return result;
}

ast::Expr Builder::collection(const Pbc::CollectionContext& context) {
  if (first_type(context) == Pbc::ARRAY_BEGIN) {
    ast::Arguments listed = arguments(context.items, nullptr);
    if (listed.block_value != nullptr) {
      fail(place_of(*context.items.back()), "a block cannot be an element of a list");
    }
    return add(place_of(context), ast::Array{std::move(listed.values)});
  }

  ast::Hash hash;
  for (const Pbc::ArgumentContext* item : context.items) {
    if (!is_pair(*item)) {
      fail(place_of(*item), "this is in a hash, so it needs a key and a value",
           "write `key => value` or `key: value`; a list is `[a, b]`");
    }
    hash.pairs.push_back(pair(*item));
  }
  return add(place_of(context), std::move(hash));
}

ast::Expr Builder::call(const Pbc::CallContext& context) {
  const Token& name = token_of(context.name);
  const Place place = place_of(context);
  const bool stands_alone = context.passed == nullptr && context.attached == nullptr;

  if (stands_alone && (name.type == Pbc::IDENTIFIER || name.type == Pbc::CONSTANT)) {
    return atom(name);
  }

  ast::Arguments passed = call_arguments(context.passed, context.attached);

  switch (name.type) {
    case Pbc::IDENTIFIER:
    case Pbc::CONSTANT:
      return add(place, ast::Call{.name = text(&name),
                                  .name_location = location_of(name.place),
                                  .arguments = std::move(passed)});
    case Pbc::SUPER:
      return add(place, ast::Super{std::move(passed), context.passed == nullptr});
    case Pbc::REFUSED_WORD:
      return add(name.place, refused_word(text(name.place)));
    default:
      return jump(name, std::move(passed), place);
  }
}

// `yield` is built here too.
ast::Expr Builder::jump(const Token& keyword, ast::Arguments passed, Place place) {
  const std::string_view word = text(keyword.place);
  if (passed.block != nullptr || passed.block_value != nullptr) {
    fail(keyword.place, fmt::format("`{}` takes no block", word));
  }

  if (keyword.type == Pbc::YIELD) {
    return add(place, ast::Yield{std::move(passed.values)});
  }

  ast::Jump result{.value = one_or_array(std::move(passed.values))};
  if (word == "break") {
    result.kind = ast::Jump::Kind::Break;
  } else if (word == "next") {
    result.kind = ast::Jump::Kind::Next;
  } else if (word == "retry") {
    result.kind = ast::Jump::Kind::Retry;
  }
  return add(place, result);
}

ast::Expr Builder::suffixed(Expr receiver, const Pbc::SuffixContext& context, Place place) {
  const Token& first = token_of(context.start);

  if (first.type == Pbc::INDEX_BEGIN) {
    return add(place, ast::Call{.receiver = receiver,
                                .name = "[]",
                                .name_location = location_of(place_of(context)),
                                .arguments = arguments(context.items, context.attached)});
  }

  const bool stands_alone = context.passed == nullptr && context.attached == nullptr;
  if (stands_alone && token_of(context.name).type == Pbc::CONSTANT) {
    return add(place, ast::Constant{.owner = receiver, .name = text(context.name)});
  }

  // `f.(1)` has no name.
  const bool has_name = context.name != nullptr;
  return add(place, ast::Call{.receiver = receiver,
                              .name = has_name ? text(context.name) : "call",
                              .name_location =
                                  location_of((has_name ? token_of(context.name) : first).place),
                              .arguments = call_arguments(context.passed, context.attached),
                              .skips_nil = text(first.place) == "&."});
}

ast::Arguments Builder::call_arguments(const Pbc::ArgumentsContext* passed,
                                       const Pbc::BlockContext* attached) {
  if (passed == nullptr) {
    return arguments({}, attached);
  }
  return arguments(passed->items, attached);
}

ast::Arguments Builder::arguments(const std::vector<Pbc::ArgumentContext*>& items,
                                  const Pbc::BlockContext* attached) {
  ast::Arguments result;
  result.values.reserve(items.size());

  ast::Hash keywords{.is_keywords = true};
  Place keywords_place;

  for (const Pbc::ArgumentContext* item : items) {
    const Place place = place_of(*item);

    if (result.block_value != nullptr) {
      fail(place, "nothing can follow the `&` argument");
    } else if (first_type(*item) == Pbc::BLOCK_PASS) {
      result.block_value = value(*item->value);
    } else if (is_pair(*item)) {
      keywords_place = {keywords.pairs.empty() ? place.begin : keywords_place.begin, place.end};
      keywords.pairs.push_back(pair(*item));
    } else if (keywords.pairs.empty()) {
      result.values.push_back(element(*item->value));
    } else {
      fail(place, "a value without a key cannot follow `key => value` pairs",
           "give it a key, or put it before the pairs");
    }
  }

  if (!keywords.pairs.empty()) {
    result.values.push_back(add(keywords_place, std::move(keywords)));
  }

  if (attached != nullptr && result.block_value != nullptr) {
    fail(token_of(attached->start).place, "this call has both a `&` argument and a block");
  }
  if (attached != nullptr) {
    result.block = block(*attached, attached->taken);
  }

  return result;
}

ast::Hash::Pair Builder::pair(const Pbc::ArgumentContext& context) {
  const Token& first = token_of(context.start);

  if (first.type == Pbc::DOUBLE_SPLAT) {
    return {nullptr, value(*context.value)};
  }
  if (first.type == Pbc::LABEL_BEGIN) {
    const Place label{first.place.begin, token_of(context.colon).place.end};
    return {add(label, ast::Symbol{string(context.parts)}), value(*context.mapped)};
  }
  if (first.type != Pbc::LABEL) {
    return {value(*context.value), value(*context.mapped)};
  }

  const Place name{first.place.begin, first.place.end - 1};
  return {add(name, ast::Symbol{plain_string(text(name))}),
          context.mapped != nullptr ? value(*context.mapped) : omitted_value(first, name)};
}

// `{x:}` is `{x: x}`.
ast::Expr Builder::omitted_value(const Token& label, Place name) {
  if (label.local) {
    return add(name, *label.local);
  }
  if (is_constant_name(text(name))) {
    return add(name, ast::Constant{.name = std::string(text(name))});
  }
  return bare_call(name);
}

}  // namespace pwc::frontend::pbc::syntax
