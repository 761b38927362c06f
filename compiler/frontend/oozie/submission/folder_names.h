// Some names of folders, such as `conf` and `workflows`, only say what kind of file is in them. Any
// other is taken to say whose the files are.

#pragma once

#include <string_view>

namespace pwc::frontend::oozie {

// The job's folder is the innermost one around `folder` whose name says whose it is, or else `top`.
// It is `sales` for `sales/conf` and for `sales/src/main/oozie`.
std::string_view job_folder_of(std::string_view folder, std::string_view top);

// A name is foreign if it says whose the files are, and the deployed path does not have it.
// `/apps/sales-live` has `sales`.
bool has_name_foreign_to(std::string_view names, std::string_view path);

// A copy of a folder is named after it, with other numbers or one more word, as `sales_v2` and
// `sales_v1` or `sales`. That is no slip.
bool is_variant_of(std::string_view name, std::string_view other);

}  // namespace pwc::frontend::oozie
