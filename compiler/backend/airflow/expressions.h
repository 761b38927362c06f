// Time expressions become Python expressions in the variables `run` and `item`.

#pragma once

#include <string>
#include <vector>

#include "compiler/backend/airflow/dag_file.h"

namespace pwc::backend::airflow {

// The code has no double quote and no line end, so it can stand in an f-string.
std::string number_code(DagFile& file, plan::NumberId number);

std::string span_code(DagFile& file, const plan::Span& span);
std::string recurrence_code(DagFile& file, const time::Recurrence& recurrence);
std::string text_code(DagFile& file, plan::TextId text);

// The code is an item of a list: one value, or with a span, `*` and a value for each `item`.
std::string item_code(DagFile& file, const std::string& value,
                      const std::optional<plan::Span>& span);

Codes item_codes(DagFile& file, const plan::List& list);

// The call is one of Oozie's expression language.
std::string call_code(DagFile& file, const plan::Call& call);

}  // namespace pwc::backend::airflow
