// Programs write for terminals. These read their output as plain text, and cut it where no harm is
// done.

#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace pwc::support {

// The codes for colours and the cursor are left out, and each "\r\n" or "\r" becomes "\n". Every
// other byte stays.
std::string plain_output(std::string_view bytes);

// The size leaves out a last character, code or line end that more bytes might complete.
std::size_t finished_size(std::string_view bytes);

// Output that was cut off at its start is best read from here: from its next line if that is near,
// and otherwise from a whole character.
std::size_t clean_start(std::string_view bytes);

}  // namespace pwc::support
