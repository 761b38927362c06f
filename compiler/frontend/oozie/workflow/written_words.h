// The lints read an action's text as its author meant it, and their fixes write it anew.

#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/frontend/oozie/workflow/step.h"
#include "compiler/source/edit.h"
#include "compiler/source/files.h"

namespace pwc::frontend::oozie::workflow {

// Each byte of a `${...}` gives way to the mask of `ir::MaskedText`, so that offsets stay right.
std::string with_expressions_masked(std::string_view written);

// This is a word of a line, as a shell would find it.
struct WrittenWord {
  std::size_t begin = 0;
  std::size_t end = 0;

  // A quote counts if it opens the word or follows an `=`, and is closed at the word's end.
  std::optional<std::size_t> opening_quote;

  std::string_view in(std::string_view line) const { return line.substr(begin, end - begin); }

  bool is_all_quoted() const { return opening_quote == begin; }
};

std::vector<WrittenWord> written_words(std::string_view masked);

// The words lose the quotes that enclose them, and the `\` that joins two lines is left out.
std::vector<std::string> meant_words(std::string_view written);

std::string_view last_name_in(std::string_view path);

bool is_shell(std::string_view program);
bool is_shell_script(std::string_view name);

// This names what a `<shell>` or an `<ssh>` runs, without its folder. It is empty for other
// actions.
std::string program_of(const Step& step);

// The part's element gives way to one of the name `first` and others of the name `rest`, each on a
// line of its own. There is no result if its text is written with escapes or comments.
std::optional<source::Edit> split_element(const Step& step, const Part& part,
                                          std::string_view first, std::string_view rest,
                                          const source::Files& files);

// The new element goes on a line of its own.
std::optional<source::Edit> insert_after(const xml::Element& element, std::string_view added,
                                         const source::Files& files);

}  // namespace pwc::frontend::oozie::workflow
